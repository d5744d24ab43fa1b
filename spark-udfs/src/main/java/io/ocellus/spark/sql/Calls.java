package io.ocellus.spark.sql;

import io.ocellus.spark.sql.CatchFailure.OnFailure;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.QueryPlan;

/** What a plan calls, also in subqueries and in the steps that Spark's own walks do not see. */
public final class Calls {
  private Calls() {}

  public static boolean any(QueryPlan<?> plan, Predicate<Expression> test) {
    return plan.exists(node -> ((QueryPlan<?>) node).expressions().exists(each -> any(each, test)));
  }

  public static boolean any(Expression expression, Predicate<Expression> test) {
    return expression.exists(
        part ->
            test.test(part)
                || hiddenParts(part).stream().anyMatch(test)
                || (part instanceof PlanExpression<?> subquery && any(subquery.plan(), test)));
  }

  /** Each is one node over stand-ins for its children. */
  public static List<Expression> hiddenParts(Expression expression) {
    return expression instanceof PackedChain chain ? chain.steps() : List.of();
  }

  /** Whether it must see the failures of the image functions inside it. */
  public static boolean isCatch(Expression expression) {
    return expression instanceof CatchFailure
        || (expression instanceof Attempt attempt && attempt.holds() == Attempt.Holds.BAD_IMAGES);
  }

  public static boolean isTry(Expression expression) {
    return expression instanceof CatchFailure caught && caught.onFailure() == OnFailure.NULL;
  }

  public static boolean isError(Expression expression) {
    return expression instanceof CatchFailure caught && caught.onFailure() == OnFailure.REASON;
  }
}
