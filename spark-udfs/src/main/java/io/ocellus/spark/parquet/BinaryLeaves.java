package io.ocellus.spark.parquet;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Divides a schema into the binary columns that are in no list, and the rest. */
public final class BinaryLeaves {
  private BinaryLeaves() {}

  /** Whether rows of this type may be large: it has bytes or an array of numbers somewhere. */
  public static boolean mayBeLarge(DataType type) {
    return type.existsRecursively(
        part ->
            part.equals(DataTypes.BinaryType)
                || (part instanceof ArrayType array && array.elementType() instanceof NumericType));
  }

  /** In the schema's order. */
  static List<List<String>> paths(StructType schema) {
    List<List<String>> paths = new ArrayList<>();
    for (StructField field : schema.fields()) {
      if (isLeaf(field)) {
        paths.add(List.of(field.name()));
      } else if (isBranch(field)) {
        paths((StructType) field.dataType())
            .forEach(
                path -> paths.add(Stream.concat(Stream.of(field.name()), path.stream()).toList()));
      }
    }
    return paths;
  }

  /** Without them, and without the structs that hold nothing else. */
  static StructType rest(StructType schema) {
    StructType rest = new StructType();
    for (StructField field : schema.fields()) {
      if (isInRest(field)) {
        rest =
            isBranch(field)
                ? rest.add(field.name(), rest((StructType) field.dataType()))
                : rest.add(field);
      }
    }
    return rest;
  }

  static boolean isInRest(StructField field) {
    return isBranch(field) ? rest((StructType) field.dataType()).nonEmpty() : !isLeaf(field);
  }

  static boolean isLeaf(StructField field) {
    return field.dataType().equals(DataTypes.BinaryType) && !hasDefault(field);
  }

  /** A struct with a leaf in it. */
  static boolean isBranch(StructField field) {
    return field.dataType() instanceof StructType struct
        && !hasDefault(field)
        && !paths(struct).isEmpty();
  }

  private static boolean hasDefault(StructField field) {
    return field.metadata().contains("EXISTS_DEFAULT");
  }
}
