package io.ocellus.spark.plan;

import io.ocellus.spark.interop.JavaExpression;
import io.ocellus.spark.interop.Seqs;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.Block;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Stands where a chain stood, and gives its value from a batch or throws its failure. So a row
 * fails a query only if the query would have evaluated the chain on that row.
 */
public final class Checked extends JavaExpression {
  private static final long serialVersionUID = 1L;

  private final Expression value;
  private final Expression failure;

  public Checked(Expression value, Expression failure) {
    this.value = value;
    this.failure = failure;
  }

  /** A failure as a column can hold it. */
  static byte[] store(Exception failure) {
    return SerializationUtils.serialize(failure);
  }

  private static void raise(byte[] stored) {
    ExceptionUtils.<RuntimeException>rethrow(
        Utils.<Exception>deserialize(stored, Utils.getContextOrSparkClassLoader()));
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return Seqs.of(List.of(value, failure));
  }

  @Override
  public DataType dataType() {
    return value.dataType();
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    if (failure.eval(row) instanceof byte[] stored) {
      raise(stored);
    }
    return value.eval(row);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    ExprCode failed = failure.genCode(context);
    ExprCode given = value.genCode(context);
    // The code names no class of ours, which the thread that compiles it may be unable to load.
    String raise =
        context.addReferenceObj(
            "raise", (Consumer<byte[]> & Serializable) Checked::raise, Consumer.class.getName());
    String check = "\nif (!%s) %s.accept(%s);\n".formatted(failed.isNull(), raise, failed.value());
    Block code =
        new CodeBlock(
            Seqs.of(List.of("", check, "")), Seqs.of(List.of(failed.code(), given.code())));
    return new ExprCode(code, given.isNull(), given.value());
  }

  @Override
  protected List<Object> fields() {
    return List.of(value, failure);
  }

  @Override
  protected Expression with(List<Expression> children) {
    return new Checked(children.get(0), children.get(1));
  }
}
