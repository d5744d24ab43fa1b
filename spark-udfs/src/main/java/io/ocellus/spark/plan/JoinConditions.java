package io.ocellus.spark.plan;

import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.sql.Attempt;
import io.ocellus.spark.sql.Chains;
import io.ocellus.spark.sql.ColumnTypes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/** Moves the chains of a join's condition to where they can be batched. */
final class JoinConditions {
  private JoinConditions() {}

  /**
   * A chain of one side is computed once for each row of that side. Plain keys may leave few rows,
   * so with those it waits for the join, unless it is compared with a chain of the other side. What
   * is left of an inner join's becomes a filter.
   */
  static LogicalPlan batchable(LogicalPlan plan) {
    if (!(plan instanceof Join join)
        || !plan.expressions().exists(Chains::hasBatchable)
        || !join.condition().get().deterministic()) {
      return plan;
    }
    List<Expression> conjuncts = Conditions.conjuncts(join.condition().get());
    List<Expression> keys = conjuncts.stream().filter(conjunct -> isKey(conjunct, join)).toList();
    Side left = new Side(join.left());
    Side right = new Side(join.right());
    boolean goesBelow =
        keys.isEmpty()
            || keys.stream().anyMatch(Chains::hasBatchable)
            || Stream.of(left, right)
                .allMatch(side -> join.condition().get().exists(side::mayTake));
    List<Expression> kept = new ArrayList<>();
    List<Expression> above = new ArrayList<>();
    for (Expression conjunct : conjuncts) {
      Expression rest =
          keys.contains(conjunct)
              ? conjunct.mapChildren(key -> right.takeKey(left.takeKey(key)))
              : goesBelow ? right.take(left.take(conjunct)) : conjunct;
      boolean waits = Chains.hasBatchable(rest) || (!above.isEmpty() && !keys.contains(conjunct));
      (waits && join.joinType() instanceof InnerLike ? above : kept).add(rest);
    }
    if (kept.equals(conjuncts)) {
      return plan;
    }
    Join changed =
        new Join(
            left.plan(),
            right.plan(),
            join.joinType(),
            Option.apply(Conditions.all(kept).orElse(null)),
            join.hint());
    return new Project(
        Seqs.<NamedExpression>of(Seqs.<Attribute>list(join.output())),
        Conditions.filtered(above, changed));
  }

  private static boolean isKey(Expression conjunct, Join join) {
    return (conjunct instanceof EqualTo || conjunct instanceof EqualNullSafe)
        && Stream.of(join.left(), join.right())
            .allMatch(side -> conjunct.children().exists(part -> isOf(part, side)));
  }

  private static boolean isOf(Expression expression, LogicalPlan side) {
    return !expression.references().isEmpty() && expression.references().subsetOf(side.outputSet());
  }

  /** One side, and the chains that become its columns. */
  private record Side(LogicalPlan child, Map<Expression, Alias> columns) {
    Side(LogicalPlan child) {
      this(child, new LinkedHashMap<>());
    }

    /**
     * Pixels are not sent through a join: a chain that gives them is left to be computed above it.
     */
    boolean mayTake(Expression expression) {
      Expression chain =
          expression instanceof GetStructField field
                  && !field.dataType().equals(DataTypes.BinaryType)
              ? field.child()
              : expression;
      return Chains.isBatchable(chain)
          && isOf(chain, child)
          && !ColumnTypes.isImage(expression.dataType());
    }

    Expression take(Expression expression) {
      if (mayTake(expression)) {
        return asColumn(expression);
      }
      return Chains.isBatchable(expression) ? expression : expression.mapChildren(this::take);
    }

    /** Whatever its type, since a join without its key would pair every two rows. */
    Expression takeKey(Expression key) {
      return Chains.hasBatchable(key) && isOf(key, child) ? asColumn(key) : key;
    }

    private Expression asColumn(Expression expression) {
      Attribute attempt =
          columns
              .computeIfAbsent(
                  expression.canonicalized(),
                  unused ->
                      Projections.alias(
                          new Attempt(Attempt.Holds.ANY_FAILURE, expression),
                          "outcome",
                          NamedExpression.newExprId()))
              .toAttribute();
      return new ValueOrThrow(
          new GetStructField(attempt, 0, Option.empty()),
          new GetStructField(attempt, 1, Option.empty()));
    }

    LogicalPlan plan() {
      List<NamedExpression> all = Seqs.list(child.output());
      all.addAll(columns.values());
      return columns.isEmpty() ? child : new Project(Seqs.of(all), child);
    }
  }
}
