package io.ocellus.spark.sql;

import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;

/**
 * A chain is an expression that one pipeline computes: image functions that pass images straight to
 * each other. Whatever else they take as arguments are the chain's inputs.
 */
public final class Chains {
  private Chains() {}

  public static boolean isChain(Expression expression) {
    if (expression instanceof Caught caught) {
      return isInner(caught.child());
    }
    if (expression instanceof GetArrayItem item) {
      return isChain(item.child())
          && item.ordinal() instanceof Literal literal
          && literal.value() instanceof Integer index
          && new Lowering().term(item.child()) instanceof Term.Pictures array
          && index >= 0
          && index < array.count();
    }
    if (expression instanceof GetStructField field) {
      return field.child().dataType().equals(ColumnTypes.GRADIENT) && isChain(field.child());
    }
    return expression instanceof ImageCall;
  }

  /** Replaces each input that is not a constant. */
  public static Expression mapInputs(Expression chain, UnaryOperator<Expression> change) {
    boolean takesAnyChain = !(chain instanceof ImageCall);
    return chain.mapChildren(
        child -> {
          if (isChain(child)
              && (takesAnyChain
                  || ColumnTypes.isImage(child.dataType())
                  || ColumnTypes.isImages(child.dataType()))) {
            return mapInputs(child, change);
          }
          return child.foldable() ? child : change.apply(child);
        });
  }

  static boolean givesImage(Expression expression) {
    return isChain(expression) && ColumnTypes.isImage(expression.dataType());
  }

  /** A chain that can stand inside a {@link Caught}. */
  private static boolean isInner(Expression expression) {
    return isChain(expression) && !(expression instanceof Caught);
  }
}
