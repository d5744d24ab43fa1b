package io.ocellus.spark.sql;

import io.ocellus.graph.BatchFunction;
import io.ocellus.graph.BatchFunction.Worker;
import io.ocellus.runtime.Device;
import io.ocellus.spark.files.Fetcher;
import io.ocellus.spark.files.Stores;
import io.ocellus.value.Type;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** {@code img_read}. */
public final class FileRead extends GraphExpression {
  /** From a path to the file's bytes. */
  record Node(Stores stores) implements BatchFunction {
    @Override
    public Type takes() {
      return new Type.Host(UTF8String.class);
    }

    @Override
    public Type gives() {
      return Type.BYTES;
    }

    @Override
    public Worker start(@Nullable Device card) {
      return new Fetcher(stores);
    }
  }

  private final Stores stores;

  public FileRead(Stores stores, Expression path) {
    super(stores, path);
    this.stores = stores;
  }

  public static boolean isIn(Expression expression) {
    return expression.exists(FileRead.class::isInstance);
  }

  Stores stores() {
    return stores;
  }

  Expression path() {
    return child();
  }

  @Override
  public String prettyName() {
    return "img_read";
  }

  @Override
  public DataType dataType() {
    return DataTypes.BinaryType;
  }
}
