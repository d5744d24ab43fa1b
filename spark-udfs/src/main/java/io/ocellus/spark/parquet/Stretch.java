package io.ocellus.spark.parquet;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Some rows of one of Spark's vectors, which stays its reader's to close. */
class Stretch extends ColumnVector {
  private final @Nullable ColumnVector whole;
  private final int start;
  private final int rows;

  private Stretch(DataType type, @Nullable ColumnVector whole, int start, int rows) {
    super(type);
    this.whole = whole;
    this.start = start;
    this.rows = rows;
  }

  static ColumnVector of(ColumnVector whole, int start, int rows) {
    return start == 0 ? whole : new Stretch(whole.dataType(), whole, start, rows);
  }

  /** Gives its arrays with no copy. */
  static ColumnVector ofBytes(List<byte @Nullable []> values) {
    return new Stretch(DataTypes.BinaryType, null, 0, values.size()) {
      @Override
      public boolean isNullAt(int row) {
        return values.get(row) == null;
      }

      @Override
      public byte @Nullable [] getBinary(int row) {
        return values.get(row);
      }
    };
  }

  static ColumnVector ofStruct(
      DataType type, List<ColumnVector> fields, int rows, IntPredicate isNull) {
    return new Stretch(type, null, 0, rows) {
      @Override
      public boolean isNullAt(int row) {
        return isNull.test(row);
      }

      @Override
      public ColumnVector getChild(int ordinal) {
        return fields.get(ordinal);
      }
    };
  }

  @Override
  public void close() {}

  @Override
  public boolean hasNull() {
    return numNulls() > 0;
  }

  @Override
  public int numNulls() {
    return (int) IntStream.range(0, rows).filter(this::isNullAt).count();
  }

  @Override
  public boolean isNullAt(int row) {
    return plain().isNullAt(start + row);
  }

  @Override
  public boolean getBoolean(int row) {
    return plain().getBoolean(start + row);
  }

  @Override
  public byte getByte(int row) {
    return plain().getByte(start + row);
  }

  @Override
  public short getShort(int row) {
    return plain().getShort(start + row);
  }

  @Override
  public int getInt(int row) {
    return plain().getInt(start + row);
  }

  @Override
  public long getLong(int row) {
    return plain().getLong(start + row);
  }

  @Override
  public float getFloat(int row) {
    return plain().getFloat(start + row);
  }

  @Override
  public double getDouble(int row) {
    return plain().getDouble(start + row);
  }

  @Override
  public ColumnarArray getArray(int row) {
    return plain().getArray(start + row);
  }

  @Override
  public ColumnarMap getMap(int row) {
    return plain().getMap(start + row);
  }

  @Override
  public UTF8String getUTF8String(int row) {
    return plain().getUTF8String(start + row);
  }

  @Override
  public Decimal getDecimal(int row, int precision, int scale) {
    return plain().getDecimal(start + row, precision, scale);
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    return plain().getBinary(start + row);
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return of(plain().getChild(ordinal), start, rows);
  }

  private ColumnVector plain() {
    return requireNonNull(whole);
  }
}
