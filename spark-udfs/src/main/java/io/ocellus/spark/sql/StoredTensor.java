package io.ocellus.spark.sql;

import io.ocellus.graph.HostFunction;
import io.ocellus.image.ImageException;
import io.ocellus.value.BinaryTensor;
import io.ocellus.value.Precision;
import io.ocellus.value.Tensor;
import io.ocellus.value.Type;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.DataType;

/** From a tensor as a column holds it to one that a model can be given. */
enum StoredTensor implements HostFunction.Strict {
  INSTANCE;

  static final Type TYPE = new Type.Host(BinaryTensor.class);

  static boolean isTensor(DataType type) {
    return Stream.of(Tensor.FIELDS, BinaryTensor.FIELDS)
        .anyMatch(fields -> DataType.equalsIgnoreCaseAndNullability(type, ColumnTypes.of(fields)));
  }

  @Override
  public Type gives() {
    return TYPE;
  }

  @Override
  public BinaryTensor of(Object[] values) {
    InternalRow struct = (InternalRow) values[0];
    if (struct.anyNull()) {
      throw new ImageException("a field of the tensor is NULL");
    }
    boolean isBinary = struct.numFields() > 2;
    Precision precision = isBinary ? precision(struct.getString(2)) : Precision.F32;
    byte[] data = isBinary ? struct.getBinary(1) : floats(struct.getArray(1));
    int[] shape = struct.getArray(0).toIntArray();
    double bytes =
        Arrays.stream(shape)
            .asDoubleStream()
            .reduce(precision.bytes(), (product, side) -> product * Math.max(side, 0));
    if (bytes != data.length || data.length == 0) {
      throw new ImageException(
          "the tensor has %d bytes of %s, but the shape %s"
              .formatted(data.length, precision.word(), Arrays.toString(shape)));
    }
    return new BinaryTensor(shape, data, precision);
  }

  private static Precision precision(String word) {
    return Arrays.stream(Precision.values())
        .filter(each -> each.word().equals(word))
        .findAny()
        .orElseThrow(
            () ->
                new ImageException(
                    "the tensor's type is '%s', but must be f32, f16, bf16 or u8".formatted(word)));
  }

  private static byte[] floats(ArrayData numbers) {
    ByteBuffer bytes =
        ByteBuffer.allocate(Float.BYTES * numbers.numElements()).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < numbers.numElements(); i++) {
      if (numbers.isNullAt(i)) {
        throw new ImageException("a number of the tensor is NULL");
      }
      bytes.putFloat(numbers.getFloat(i));
    }
    return bytes.array();
  }
}
