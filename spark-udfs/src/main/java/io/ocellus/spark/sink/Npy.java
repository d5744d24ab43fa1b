package io.ocellus.spark.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ocellus.spark.commit.BadName;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** NumPy's file of one array, from a number, from nested arrays of numbers or from a tensor. */
final class Npy {
  private static final byte[] START = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0};
  private static final int ALIGNMENT = 64;

  /** NumPy's names, whose last digit is a number's bytes. */
  private static final Map<DataType, String> NUMBERS =
      Map.of(
          DataTypes.BooleanType, "|b1",
          DataTypes.ByteType, "|i1",
          DataTypes.ShortType, "<i2",
          DataTypes.IntegerType, "<i4",
          DataTypes.LongType, "<i8",
          DataTypes.FloatType, "<f4",
          DataTypes.DoubleType, "<f8");

  private static final String BINARY_TENSOR = "struct<shape:array<int>,data:binary,type:string>";
  private static final Map<String, String> BINARY_NUMBERS =
      Map.of("f32", "<f4", "f16", "<f2", "u8", "|u1");

  private Npy() {}

  /** The type to cast a column to, which has no decimals; null if it holds no numbers. */
  static @Nullable DataType storedAs(DataType type) {
    if (type instanceof StructType tensor) {
      boolean isTensor =
          List.of(tensor.fieldNames()).equals(List.of("shape", "data"))
              && tensor.fields()[0].dataType().catalogString().equals("array<int>")
              && tensor.fields()[1].dataType() instanceof ArrayType data
              && NUMBERS.containsKey(data.elementType());
      return isTensor || tensor.catalogString().equals(BINARY_TENSOR) ? type : null;
    }
    if (type instanceof ArrayType array) {
      DataType element =
          array.elementType() instanceof StructType ? null : storedAs(array.elementType());
      return element == null ? null : DataTypes.createArrayType(element);
    }
    return type instanceof DecimalType
        ? DataTypes.DoubleType
        : NUMBERS.containsKey(type) ? type : null;
  }

  /** Of a value that is not NULL, of a type from {@link #storedAs}. */
  static byte[] of(Object value, DataType type) throws BadName {
    if (type instanceof StructType tensor) {
      InternalRow fields = (InternalRow) value;
      if (fields.anyNull()) {
        throw unfit();
      }
      List<Integer> sides = Arrays.stream(fields.getArray(0).toIntArray()).boxed().toList();
      if (tensor.size() > 2) {
        return file(sides, fields.getBinary(1), fields.getString(2));
      }
      return file(
          sides,
          List.of(fields.getArray(1)),
          ((ArrayType) tensor.fields()[1].dataType()).elementType());
    }
    List<Integer> shape = new ArrayList<>();
    List<ArrayData> lines = List.of(new GenericArrayData(new Object[] {value}));
    DataType element = type;
    for (; element instanceof ArrayType array; element = array.elementType()) {
      lines = inner(lines);
      int length = lines.isEmpty() ? 0 : lines.get(0).numElements();
      if (lines.stream().anyMatch(line -> line.numElements() != length)) {
        throw unfit();
      }
      shape.add(length);
    }
    return file(shape, lines, element);
  }

  private static List<ArrayData> inner(List<ArrayData> arrays) throws BadName {
    List<ArrayData> inner = new ArrayList<>();
    for (ArrayData array : arrays) {
      for (int i = 0; i < array.numElements(); i++) {
        if (array.isNullAt(i)) {
          throw unfit();
        }
        inner.add(array.getArray(i));
      }
    }
    return inner;
  }

  private static byte[] file(List<Integer> shape, List<ArrayData> lines, DataType type)
      throws BadName {
    int count = lines.stream().mapToInt(ArrayData::numElements).sum();
    String name = requireNonNull(NUMBERS.get(type));
    int bytes = Math.multiplyExact(count, name.charAt(2) - '0');
    byte[] header = header(shape, name, bytes);
    ByteBuffer file =
        ByteBuffer.allocate(header.length + bytes).order(ByteOrder.LITTLE_ENDIAN).put(header);
    for (ArrayData line : lines) {
      for (int i = 0; i < line.numElements(); i++) {
        if (line.isNullAt(i)) {
          throw unfit();
        }
        switch (name) {
          case "<f4" -> file.putFloat(line.getFloat(i));
          case "<f8" -> file.putDouble(line.getDouble(i));
          case "<i8" -> file.putLong(line.getLong(i));
          case "<i4" -> file.putInt(line.getInt(i));
          case "<i2" -> file.putShort(line.getShort(i));
          case "|i1" -> file.put(line.getByte(i));
          default -> file.put((byte) (line.getBoolean(i) ? 1 : 0));
        }
      }
    }
    return file.array();
  }

  private static byte[] file(List<Integer> shape, byte[] numbers, String type) throws BadName {
    String name = BINARY_NUMBERS.get(type);
    if (name == null) {
      throw new BadName("an npy file cannot hold a tensor of the type '%s'".formatted(type));
    }
    return ArrayUtils.addAll(header(shape, name, numbers.length), numbers);
  }

  /** For numbers of so many bytes. */
  private static byte[] header(List<Integer> shape, String name, int bytes) throws BadName {
    if (shape.stream()
            .mapToLong(side -> side)
            .reduce(name.charAt(2) - '0', (one, other) -> one * other)
        != bytes) {
      throw unfit();
    }
    String header =
        "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }"
            .formatted(name, shape.stream().map(side -> side + ",").collect(Collectors.joining()));
    header +=
        " ".repeat(Math.floorMod(-(START.length + 2 + header.length() + 1), ALIGNMENT)) + "\n";
    return ByteBuffer.allocate(START.length + 2 + header.length())
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(START)
        .putShort((short) header.length())
        .put(header.getBytes(UTF_8))
        .array();
  }

  private static BadName unfit() {
    return new BadName("an array for an npy file must fill its shape, and hold no NULL");
  }
}
