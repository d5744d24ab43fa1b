package io.ocellus.spark.sql;

import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A row's inputs as a pipeline takes them, with the name that each gives to an image. Nothing in
 * them points into the row, which Spark reuses.
 */
public record RowInputs(@Nullable Object[] statuses, @Nullable UTF8String[] origins) {
  /** An input's expression threw. That fails the query only if a result that needs it is used. */
  static final class Thrown extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Thrown(Exception cause) {
      super(cause);
    }
  }

  static RowInputs evaluate(List<Expression> inputs, InternalRow row) {
    RowInputs result = new RowInputs(new Object[inputs.size()], new UTF8String[inputs.size()]);
    for (int i = 0; i < inputs.size(); i++) {
      try {
        result.statuses[i] = result.convert(i, inputs.get(i).eval(row));
      } catch (ImageException e) {
        result.statuses[i] = e;
      } catch (Exception e) {
        result.statuses[i] = new Thrown(e);
      }
    }
    return result;
  }

  private @Nullable Object convert(int input, @Nullable Object value) {
    if (value instanceof InternalRow struct) {
      boolean isFile = struct.numFields() == ColumnTypes.NAMED_FILE.size();
      int origin = isFile ? 1 : ImageStructs.ORIGIN;
      origins[input] = struct.isNullAt(origin) ? null : struct.getUTF8String(origin).copy();
      return isFile ? ColumnTypes.bytesOf(struct) : ImageStructs.read(struct);
    }
    if (value instanceof UTF8String origin) {
      origins[input] = origin.copy();
      return null;
    }
    if (value instanceof ArrayData array) {
      Image[] images = new Image[array.numElements()];
      // From the end, so that the first image gives the origin.
      for (int i = images.length - 1; i >= 0; i--) {
        if (!(convert(
                input, array.isNullAt(i) ? null : array.getStruct(i, ColumnTypes.IMAGE.size()))
            instanceof Image image)) {
          return null;
        }
        images[i] = image;
      }
      return images;
    }
    return value instanceof byte[] ? value : number(value);
  }

  static @Nullable Double number(@Nullable Object value) {
    if (value instanceof Decimal decimal) {
      return decimal.toDouble();
    }
    return value instanceof Number number ? (Double) number.doubleValue() : null;
  }
}
