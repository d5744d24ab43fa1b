package io.ocellus.spark.model;

import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.ByteType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.ShortType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Reads a batch's results as {@code ocellus_results.py} writes them. A column starts with 0 if it
 * has no NULL, and else with 1 and a byte for each value that says whether it is there. Those that
 * are follow: numbers as they are, a struct as a column for each field, and all else as lengths and
 * then the contents.
 */
public final class ResultColumns {
  private static final Set<DataType> PLAIN =
      Set.of(
          BooleanType,
          ByteType,
          ShortType,
          IntegerType,
          LongType,
          FloatType,
          DoubleType,
          StringType,
          BinaryType);

  private ResultColumns() {}

  /** A part of this type that a model cannot give, if there is one. */
  public static Optional<DataType> unknownPart(DataType type) {
    if (type instanceof ArrayType array) {
      return unknownPart(array.elementType());
    }
    if (type instanceof MapType map) {
      return unknownPart(map.keyType()).or(() -> unknownPart(map.valueType()));
    }
    if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields())
          .flatMap(field -> unknownPart(field.dataType()).stream())
          .findFirst();
    }
    return PLAIN.contains(type) ? Optional.empty() : Optional.of(type);
  }

  static @Nullable Object[] read(ByteBuffer in, DataType type, int count) {
    if (in.get() == 0) {
      return present(in, type, count);
    }
    byte[] isThere = bytes(in, count);
    Object[] present = present(in, type, IntStream.range(0, count).map(i -> isThere[i]).sum());
    @Nullable Object[] values = new Object[count];
    for (int i = 0, next = 0; i < count; i++) {
      values[i] = isThere[i] == 0 ? null : present[next++];
    }
    return values;
  }

  private static Object[] present(ByteBuffer in, DataType type, int count) {
    if (type instanceof StructType struct) {
      List<@Nullable Object[]> fields = new ArrayList<>();
      for (StructField field : struct.fields()) {
        fields.add(read(in, field.dataType(), count));
      }
      return each(
          count, row -> new GenericInternalRow(fields.stream().map(field -> field[row]).toArray()));
    }
    if (type instanceof NumericType || type.equals(BooleanType)) {
      return numbers(in, type, count).toObjectArray(type);
    }
    int[] lengths = numbers(in, IntegerType, count).toIntArray();
    if (type instanceof ArrayType array) {
      return arrays(in, array.elementType(), lengths);
    }
    if (type instanceof MapType map) {
      Object[] keys = arrays(in, map.keyType(), lengths);
      Object[] values = arrays(in, map.valueType(), lengths);
      return each(
          count, row -> new ArrayBasedMapData((ArrayData) keys[row], (ArrayData) values[row]));
    }
    return each(
        count,
        row ->
            type.equals(BinaryType)
                ? bytes(in, lengths[row])
                : UTF8String.fromBytes(bytes(in, lengths[row])));
  }

  private static Object[] arrays(ByteBuffer in, DataType element, int[] lengths) {
    if (element instanceof NumericType && in.get(in.position()) == 0) {
      in.get();
      return each(lengths.length, row -> numbers(in, element, lengths[row]));
    }
    Iterator<@Nullable Object> elements =
        Arrays.asList(read(in, element, Arrays.stream(lengths).sum())).iterator();
    return each(
        lengths.length,
        row -> new GenericArrayData(Stream.generate(elements::next).limit(lengths[row]).toArray()));
  }

  /** Spark's array has its numbers as they come, after a header. */
  private static ArrayData numbers(ByteBuffer in, DataType type, int count) {
    int bytes = count * type.defaultSize();
    int header = UnsafeArrayData.calculateHeaderPortionInBytes(count);
    byte[] memory = new byte[header + ByteArrayMethods.roundNumberOfBytesToNearestWord(bytes)];
    ByteBuffer.wrap(memory).order(ByteOrder.nativeOrder()).putLong(count);
    in.get(memory, header, bytes);
    UnsafeArrayData array = new UnsafeArrayData();
    array.pointTo(memory, Platform.BYTE_ARRAY_OFFSET, memory.length);
    return array;
  }

  private static byte[] bytes(ByteBuffer in, int count) {
    byte[] bytes = new byte[count];
    in.get(bytes);
    return bytes;
  }

  private static Object[] each(int count, IntFunction<Object> value) {
    Object[] values = new Object[count];
    Arrays.setAll(values, value);
    return values;
  }
}
