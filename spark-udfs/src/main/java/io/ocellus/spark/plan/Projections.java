package io.ocellus.spark.plan;

import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.sql.Caught;
import io.ocellus.spark.sql.Chains;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;

/** Moves projections so that their chains meet in one batch, over as few rows as can be. */
final class Projections {
  private Projections() {}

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
    if (!(plan instanceof Project upper
        && upper.child() instanceof Project lower
        && upper.expressions().exists(Lifter::applies))) {
      return plan;
    }
    Map<ExprId, Alias> moved = new HashMap<>();
    List<NamedExpression> left = new ArrayList<>(Seqs.<Attribute>list(lower.child().output()));
    for (NamedExpression column : Seqs.<NamedExpression>list(lower.projectList())) {
      if (column instanceof Alias alias) {
        if (alias.deterministic() && Chains.isChain(alias.child()) && Lifter.applies(alias)) {
          moved.put(alias.exprId(), alias);
        } else {
          left.add(alias);
        }
      }
    }
    // Inside try_img a moved chain would have its failure caught, which it had not before.
    if (moved.isEmpty() || upper.expressions().exists(column -> catchesAny(column, moved))) {
      return plan;
    }
    List<NamedExpression> columns = new ArrayList<>();
    for (NamedExpression column : Seqs.<NamedExpression>list(upper.projectList())) {
      Alias same = column instanceof Attribute ? moved.get(column.exprId()) : null;
      columns.add(same != null ? same : (NamedExpression) inlined((Expression) column, moved));
    }
    AttributeSet used = new Project(Seqs.of(columns), lower).references();
    left.removeIf(column -> !used.contains(column.toAttribute()));
    return new Project(Seqs.of(columns), new Project(Seqs.of(left), lower.child()));
  }

  private static boolean catchesAny(Expression column, Map<ExprId, Alias> moved) {
    return column.exists(
        part ->
            part instanceof Caught
                && part.exists(
                    leaf ->
                        leaf instanceof Attribute attribute
                            && moved.containsKey(attribute.exprId())));
  }

  private static Expression inlined(Expression expression, Map<ExprId, Alias> moved) {
    Alias alias = expression instanceof Attribute attribute ? moved.get(attribute.exprId()) : null;
    return alias != null ? alias.child() : expression.mapChildren(child -> inlined(child, moved));
  }
}
