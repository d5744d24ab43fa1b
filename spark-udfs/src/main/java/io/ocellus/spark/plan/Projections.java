package io.ocellus.spark.plan;

import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.sql.Chains;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.BaseEvalPython;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import scala.Option;

/** Moves projections so that their chains meet in one batch, over as few rows as can be. */
final class Projections {
  private Projections() {}

  /** Computes the keys of a sort, or the arguments of Python UDFs, in a projection of their own. */
  static LogicalPlan forArguments(LogicalPlan plan) {
    if (plan instanceof Project upper
        && upper.child() instanceof Project lower
        && lower.child() instanceof Sort
        && lower.projectList().forall(Attribute.class::isInstance)) {
      // A top-n is planned only with at most one projection between the limit and the sort.
      return new Project(upper.projectList(), lower.child());
    }
    if (!(plan instanceof Sort || plan instanceof BaseEvalPython)
        || !plan.expressions().exists(Lifter::applies)) {
      return plan;
    }
    LogicalPlan child = plan.children().head();
    List<NamedExpression> columns = Seqs.list(child.output());
    LogicalPlan changed = plan.mapExpressions(expression -> asColumns(expression, columns));
    return new Project(
        Seqs.of(Seqs.<NamedExpression>list(plan.output())),
        changed.withNewChildren(Seqs.of(List.of(new Project(Seqs.of(columns), child)))));
  }

  private static Expression asColumns(Expression expression, List<NamedExpression> columns) {
    if (!Lifter.applies(expression)) {
      return expression;
    }
    if (expression instanceof SortOrder
        || expression instanceof PythonUDF
        || expression instanceof NamedArgumentExpression) {
      return expression.mapChildren(child -> asColumns(child, columns));
    }
    Alias column = alias(expression, "argument", NamedExpression.newExprId());
    columns.add(column);
    return column.toAttribute();
  }

  static Alias alias(Expression value, String name, ExprId id) {
    return new Alias(value, name, id, Seqs.of(List.of()), Option.empty(), Seqs.of(List.of()));
  }

  /** Keeps {@code ORDER BY ... LIMIT} a top-n, and computes images only for its rows. */
  static LogicalPlan aboveTopRows(LogicalPlan plan) {
    if (plan instanceof GlobalLimit global
        && global.child() instanceof LocalLimit local
        && local.child() instanceof Project project
        && project.child() instanceof Sort
        && project.deterministic()
        && project.expressions().exists(Lifter::applies)) {
      return new Project(
          project.projectList(),
          new GlobalLimit(global.limitExpr(), new LocalLimit(local.limitExpr(), project.child())));
    }
    return plan;
  }

  /**
   * Spark keeps two projections apart when the upper uses an expensive column twice. In a pipeline
   * equal chains are one node, so here the lower one's chains move up.
   */
  static LogicalPlan merged(LogicalPlan plan) {
    if (!((plan instanceof Project || plan instanceof Aggregate)
        && plan.children().head() instanceof Project lower
        && plan.expressions().exists(Lifter::applies))) {
      return plan;
    }
    Map<ExprId, Alias> moved = new HashMap<>();
    List<NamedExpression> left = new ArrayList<>(Seqs.<Attribute>list(lower.child().output()));
    for (NamedExpression column : Seqs.<NamedExpression>list(lower.projectList())) {
      if (column instanceof Alias alias) {
        boolean isGroupKey =
            plan instanceof Aggregate aggregate
                && aggregate
                    .groupingExpressions()
                    .exists(key -> key.references().contains(alias.toAttribute()));
        if (alias.deterministic()
            && Chains.isChain(alias.child())
            && Lifter.applies(alias)
            && !isGroupKey) {
          moved.put(alias.exprId(), alias);
        } else if (lower.child().outputSet().contains(alias.toAttribute())) {
          return plan; // Spark 3 gives a reused alias one id, which would stand for two values.
        } else {
          left.add(alias);
        }
      }
    }
    if (moved.isEmpty()) {
      return plan;
    }
    LogicalPlan upper = plan.mapExpressions(column -> withValues(column, moved));
    left.removeIf(column -> !upper.references().contains(column.toAttribute()));
    return upper.withNewChildren(Seqs.of(List.of(new Project(Seqs.of(left), lower.child()))));
  }

  /** Puts the moved columns' values in place of their names. A column keeps its own name. */
  static Expression withValues(Expression column, Map<ExprId, Alias> moved) {
    Alias alias = column instanceof Attribute attribute ? moved.get(attribute.exprId()) : null;
    return alias != null ? alias : inlined(column, moved);
  }

  private static Expression inlined(Expression expression, Map<ExprId, Alias> moved) {
    Alias alias = expression instanceof Attribute attribute ? moved.get(attribute.exprId()) : null;
    return alias != null ? alias.child() : expression.mapChildren(child -> inlined(child, moved));
  }

  /** Repeats a limit below the projections under it, so that no batch computes rows past it. */
  static LogicalPlan aboveLimit(LogicalPlan plan) {
    return plan instanceof LocalLimit limit
            && limit.child() instanceof Project project
            && project.exists(
                node -> node instanceof Project && node.expressions().exists(Lifter::applies))
        ? new LocalLimit(limit.limitExpr(), limited(project, limit.limitExpr()))
        : plan;
  }

  private static LogicalPlan limited(LogicalPlan plan, Expression rows) {
    if (plan instanceof Project project) {
      return new Project(project.projectList(), limited(project.child(), rows));
    }
    // A limit would part a filter's chains from those above it, and a sort from its top-n.
    return plan instanceof LocalLimit
            || plan instanceof Sort
            || plan.expressions().exists(Lifter::applies)
        ? plan
        : new LocalLimit(rows, plan);
  }
}
