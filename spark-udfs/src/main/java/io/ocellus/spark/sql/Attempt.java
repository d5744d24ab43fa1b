package io.ocellus.spark.sql;

import io.ocellus.image.ImageException;
import io.ocellus.spark.interop.Interpreted;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** An expression's value and its failure, as one column. */
public final class Attempt extends Interpreted {

  /** The failures that go into the column. Any other is thrown. */
  public enum Holds {
    BAD_IMAGES,
    ANY_FAILURE
  }

  /** The value in a column of attempts. It fails as the attempted expression did. */
  public static final class Result extends GraphExpression {
    public Result(Expression attempt) {
      super(attempt);
    }

    @Override
    public DataType dataType() {
      return ((StructType) child().dataType()).apply(0).dataType();
    }

    @Override
    public @Nullable Object eval(InternalRow row) {
      InternalRow attempt = (InternalRow) child().eval(row);
      if (!attempt.isNullAt(1)) {
        Thrown.raise(attempt.getBinary(1));
      }
      return attempt.isNullAt(0) ? null : attempt.get(0, dataType());
    }
  }

  private final Holds holds;

  public Attempt(Holds holds, Expression child) {
    super(holds, child);
    this.holds = holds;
  }

  Holds holds() {
    return holds;
  }

  @Override
  public DataType dataType() {
    return new StructType().add("value", child().dataType()).add("failure", DataTypes.BinaryType);
  }

  @Override
  public Object eval(InternalRow row) {
    @Nullable Object[] outcome = new Object[2];
    try {
      outcome[0] = child().eval(row);
    } catch (Exception e) {
      if (holds == Holds.BAD_IMAGES && !(e instanceof ImageException)) {
        throw e;
      }
      outcome[1] = Thrown.store(e);
    }
    return new GenericInternalRow(outcome);
  }
}
