package io.ocellus.value;

import java.util.List;

/** A tensor as little-endian bytes. Columns hold it so where Spark has no type for its numbers. */
public record BinaryTensor(int[] shape, byte[] data, Precision precision) implements Composite {
  public static final Type FIELDS =
      new Type.Struct(
          new Type.Field("shape", new Type.ListOf(Type.Scalar.INT)),
          new Type.Field("data", Type.BYTES),
          new Type.Field("type", Type.Scalar.TEXT));

  @Override
  public List<Object> fields() {
    return List.of(shape, data, precision.word());
  }
}
