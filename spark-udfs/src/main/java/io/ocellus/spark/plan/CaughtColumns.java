package io.ocellus.spark.plan;

import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.sql.Attempt;
import io.ocellus.spark.sql.Calls;
import io.ocellus.spark.sql.Chains;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.BaseEvalPython;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/**
 * Lets a catch cover those columns of the projections and filters under it that {@link MovedWork}
 * must leave where they are, such as random ones. Each becomes an {@link Attempt}, whose failure is
 * thrown where the column is used.
 *
 * @param plan gives the attempts in place of those columns
 * @param values of those columns, from their attempts
 */
record CaughtColumns(LogicalPlan plan, Map<ExprId, Alias> values) {
  /** Whether a catch in the expression uses a column of the plan that may fail. */
  static boolean areUsed(Expression expression, LogicalPlan plan) {
    Set<ExprId> columns = in(List.of(expression));
    return !columns.isEmpty() && !Collections.disjoint(columns, failing(plan));
  }

  /** The columns that are used inside a catch. */
  static Set<ExprId> in(List<Expression> expressions) {
    Set<ExprId> caught = new HashSet<>();
    for (Expression each : expressions) {
      caught.addAll(Calls.isCatch(each) ? Projections.ids(each) : in(Seqs.list(each.children())));
    }
    return caught;
  }

  static CaughtColumns of(LogicalPlan plan, Set<ExprId> caught) {
    if (plan instanceof Project project) {
      return ofProject(project, caught);
    }
    if (plan instanceof Generate generate) {
      Set<ExprId> passed = new HashSet<>(caught);
      passed.retainAll(failing(generate));
      CaughtColumns below = of(generate.child(), passed);
      AttributeSet attempts =
          AttributeSet.apply(Seqs.<Expression>of(List.copyOf(below.values.values())));
      return new CaughtColumns(
          Projections.keeping(generate, below.plan, generate.outputSet().$plus$plus(attempts)),
          below.values);
    }
    if (!passesColumns(plan)) {
      return new CaughtColumns(plan, Map.of());
    }

    CaughtColumns below = of(plan.children().head(), caught);
    return new CaughtColumns(
        plan.withNewChildren(Seqs.of(List.of(below.plan)))
            .mapExpressions(each -> Projections.inlined(each, below.values)),
        below.values);
  }

  /** An attempt is a catch too, so the columns below this projection follow in their turn. */
  private static CaughtColumns ofProject(Project project, Set<ExprId> caught) {
    Set<ExprId> wanted = failing(project);
    wanted.retainAll(caught);
    List<NamedExpression> columns = Seqs.list(project.projectList());
    Map<ExprId, Alias> values = new HashMap<>();
    columns.replaceAll(
        column -> {
          if (!wanted.contains(column.exprId())) {
            return column;
          }
          Alias attempt =
              Projections.alias(
                  new Attempt(
                      Attempt.Holds.BAD_IMAGES,
                      column instanceof Alias alias ? alias.child() : (Expression) column),
                  "attempt",
                  NamedExpression.newExprId());
          values.put(
              column.exprId(),
              Projections.alias(
                  new Attempt.Result(attempt.toAttribute()), column.name(), column.exprId()));
          return attempt;
        });
    return new CaughtColumns(new Project(Seqs.of(columns), project.child()), values);
  }

  /** Of the columns that the plan's top projections compute. */
  private static Set<ExprId> failing(LogicalPlan plan) {
    // Spark runs a select's explode before its other columns.
    if (plan instanceof Generate generate) {
      Set<ExprId> passed = failing(generate.child());
      passed.removeAll(Projections.ids((Expression) generate.generator()));
      return passed;
    }
    if (!(plan instanceof Project project)) {
      return passesColumns(plan) ? failing(plan.children().head()) : new HashSet<>();
    }
    Set<ExprId> below = failing(project.child());
    Set<ExprId> failing = new HashSet<>();
    for (NamedExpression column : Seqs.<NamedExpression>list(project.projectList())) {
      if (Chains.mayFail(
          (Expression) column,
          part -> part instanceof Attribute used && below.contains(used.exprId()))) {
        failing.add(column.exprId());
      }
    }
    return failing;
  }

  /** Between two selects, Spark runs their Python UDFs, and pushes a limit below those. */
  private static boolean passesColumns(LogicalPlan plan) {
    return plan instanceof Filter || plan instanceof BaseEvalPython || plan instanceof LocalLimit;
  }
}
