package io.ocellus.spark.plan;

import io.ocellus.spark.cluster.Warnings;
import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.sql.ImageCall;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StringPredicate;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Moves the image functions of projections, filters, aggregates and generators into batch nodes.
 */
final class BatchImageFunctions extends Rule<LogicalPlan> {
  private static final List<Class<?>> HARMLESS =
      List.of(
          Attribute.class,
          Literal.class,
          GetStructField.class,
          BinaryComparison.class,
          StringPredicate.class,
          IsNull.class,
          IsNotNull.class,
          In.class,
          InSet.class,
          Not.class,
          And.class,
          Or.class);

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // A correlated subquery comes by again once it has become a join.
    if (plan instanceof Subquery subquery && subquery.correlated()) {
      return plan;
    }
    LogicalPlan batched =
        topDown(
            bottomUp(
                plan,
                node ->
                    Projections.aboveLimit(
                        Projections.merged(
                            Projections.aboveTopRows(
                                Deferral.intoCatches(Projections.forArguments(node)))))));
    if (batched.exists(
        node ->
            !(node instanceof ImageBatch)
                && node.expressions().exists(each -> each.exists(ImageCall.class::isInstance)))) {
      Warnings.log(
          "driver",
          "has planned an image function to run a row at a time in Java; as a column of its own it would be batched");
    }
    return batched;
  }

  private static LogicalPlan bottomUp(LogicalPlan plan, UnaryOperator<LogicalPlan> change) {
    return change.apply(plan.mapChildren(child -> bottomUp(child, change)));
  }

  private static LogicalPlan topDown(LogicalPlan plan) {
    return batch(plan).mapChildren(BatchImageFunctions::topDown);
  }

  private static LogicalPlan batch(LogicalPlan plan) {
    boolean prunesForFilter =
        plan instanceof Project project
            && project.child() instanceof Filter filter
            && Lifter.applies(filter.condition());
    if (!prunesForFilter && !plan.expressions().exists(Lifter::applies)) {
      return plan;
    }
    Lifter lifter = new Lifter();
    if (plan instanceof Project || plan instanceof Expand) {
      return over(plan.mapExpressions(lifter::lift), lifter);
    }
    if (plan instanceof Aggregate) {
      LogicalPlan lifted = plan.mapExpressions(column -> liftInAggregates(column, lifter));
      return lifted.fastEquals(plan) ? plan : over(lifted, lifter);
    }
    if (plan instanceof Filter filter) {
      return over(
          new Project(Seqs.<NamedExpression>of(Seqs.<Attribute>list(plan.output())), filter),
          lifter);
    }
    return plan instanceof Generate generate ? generate(generate, lifter) : plan;
  }

  /** Outside an aggregate function, a chain works on groups and not on the child's rows. */
  private static Expression liftInAggregates(Expression expression, Lifter lifter) {
    if (!(expression instanceof AggregateExpression aggregate)) {
      return expression.mapChildren(child -> liftInAggregates(child, lifter));
    }
    if (aggregate.filter().isEmpty()) {
      return lifter.lift(aggregate);
    }
    // Generated code computes a shared argument ahead of the FILTER clause, but not ahead of an IF.
    Expression filter = aggregate.filter().get();
    Expression function =
        aggregate
            .aggregateFunction()
            .mapChildren(
                argument -> Lifter.applies(argument) ? Lifter.guarded(argument, filter) : argument);
    return lifter.lift(aggregate.withNewChildren(Seqs.of(List.of(function, filter))));
  }

  /**
   * Puts the batch nodes under a node whose chains have been lifted. The chains of a filter just
   * below join them, since Spark pushes a filter down by copying the chains that it tests.
   */
  private static LogicalPlan over(LogicalPlan node, Lifter lifter) {
    LogicalPlan child = node.children().head();
    if (child instanceof Project pruning
        && pruning.projectList().forall(Attribute.class::isInstance)) {
      child = pruning.child();
    }
    AttributeSet needed = node.references();
    if (child instanceof Filter filter
        && Lifter.applies(filter.condition())
        && lifter.isDeterministic()) {
      List<Expression> plain = new ArrayList<>();
      List<Expression> ours = new ArrayList<>();
      split(filter.condition(), filter.condition().deterministic() ? plain : ours, ours);
      Expression condition = lifter.lift(ours.stream().reduce(And::new).orElseThrow());
      // Plain conditions stay below, where they save work and can reach the data source.
      LogicalPlan source =
          plain.stream()
              .reduce(And::new)
              .<LogicalPlan>map(all -> new Filter(all, filter.child()))
              .orElse(filter.child());
      return withChild(
          node,
          new Filter(condition, lifter.below(needed.$plus$plus(condition.references()), source)));
    }
    return withChild(node, lifter.below(needed, child));
  }

  private static void split(Expression condition, List<Expression> plain, List<Expression> ours) {
    if (condition instanceof And and) {
      split(and.left(), plain, ours);
      split(and.right(), plain, ours);
    } else {
      boolean mayGoFirst = ours.isEmpty() ? !Lifter.applies(condition) : cannotThrow(condition);
      (mayGoFirst ? plain : ours).add(condition);
    }
  }

  /** Any other condition may rely on an image condition before it to keep bad rows away. */
  private static boolean cannotThrow(Expression condition) {
    return condition instanceof DynamicPruning
        || (HARMLESS.stream().anyMatch(kind -> kind.isInstance(condition))
            && condition.children().forall(BatchImageFunctions::cannotThrow));
  }

  /** A generator names the child's columns that it drops by their positions. */
  private static LogicalPlan generate(Generate old, Lifter lifter) {
    Generate lifted = (Generate) old.mapExpressions(lifter::lift);
    AttributeSet passed =
        AttributeSet.apply(Seqs.<Expression>of(Seqs.<Attribute>list(old.requiredChildOutput())));
    LogicalPlan child = lifter.below(passed.$plus$plus(lifted.references()), old.child());
    List<Attribute> columns = Seqs.list(child.output());
    List<Object> dropped = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      if (!passed.contains(columns.get(i))) {
        dropped.add(i);
      }
    }
    return new Generate(
        lifted.generator(),
        Seqs.of(dropped),
        old.outer(),
        old.qualifier(),
        old.generatorOutput(),
        child);
  }

  private static LogicalPlan withChild(LogicalPlan node, LogicalPlan child) {
    return node.withNewChildren(Seqs.of(List.of(child)));
  }
}
