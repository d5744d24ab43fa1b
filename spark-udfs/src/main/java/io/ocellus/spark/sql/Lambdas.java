package io.ocellus.spark.sql;

import io.ocellus.spark.interop.Seqs;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;

/** Which lambdas' variables an expression uses. */
public final class Lambdas {
  private Lambdas() {}

  /** Those of lambdas that lie wholly inside it do not count. */
  public static boolean usesOuterVariable(Expression expression) {
    return !free(expression).isEmpty();
  }

  static boolean usesAny(Expression expression, Set<ExprId> variables) {
    return !variables.isEmpty() && !Collections.disjoint(free(expression), variables);
  }

  /** The variables that an expression's children have, beside those of the lambdas around it. */
  static Set<ExprId> boundIn(Expression expression, Set<ExprId> around) {
    if (!(expression instanceof LambdaFunction lambda)) {
      return around;
    }
    Set<ExprId> bound = new HashSet<>(around);
    bound.addAll(variables(lambda));
    return bound;
  }

  static List<ExprId> variables(LambdaFunction lambda) {
    return Seqs.<NamedExpression>list(lambda.arguments()).stream()
        .map(NamedExpression::exprId)
        .toList();
  }

  static Set<ExprId> free(Expression expression) {
    Set<ExprId> free = new HashSet<>();
    if (expression instanceof NamedLambdaVariable variable) {
      free.add(variable.exprId());
    }
    Seqs.<Expression>list(expression.children()).forEach(child -> free.addAll(free(child)));
    if (expression instanceof LambdaFunction lambda) {
      variables(lambda).forEach(free::remove);
    }
    return free;
  }
}
