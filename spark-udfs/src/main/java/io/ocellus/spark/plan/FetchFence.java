package io.ocellus.spark.plan;

import io.ocellus.spark.interop.JavaPlan;
import io.ocellus.spark.sql.FileRead;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Stands under a step that calls {@code img_fetch}, while Spark optimizes. Spark would move a
 * filter on the file below a shuffle or a join, with its own copy of the download.
 */
public final class FetchFence extends JavaPlan {
  public FetchFence(LogicalPlan child) {
    super(child);
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return child.output().toList();
  }

  static LogicalPlan removed(LogicalPlan node) {
    return node instanceof FetchFence fence ? fence.child : node;
  }

  /** For the analyser. */
  static final class Raise extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      if (plan.analyzed()) {
        return plan;
      }
      LogicalPlan node = plan.mapChildren(this::apply);
      boolean needsFence =
          (node instanceof Project || node instanceof Filter || node instanceof Aggregate)
              && !(node.children().head() instanceof FetchFence)
              && node.expressions().exists(FileRead::isFetchedIn);
      return needsFence ? LetThrough.at(node.mapChildren(FetchFence::new)) : node;
    }
  }

  /** Lets the other conditions through, on their way to a scan. */
  static final class LetThrough extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return at(plan.mapChildren(this::apply));
    }

    private static LogicalPlan at(LogicalPlan node) {
      if (!(node instanceof Filter filter
          && filter.child() instanceof FetchFence fence
          && filter.condition().deterministic())) {
        return node;
      }
      List<Expression> all = Conditions.conjuncts(filter.condition());
      LogicalPlan below =
          Conditions.filtered(
              all.stream().filter(each -> !FileRead.isFetchedIn(each)).toList(), fence.child);
      return Conditions.filtered(
          all.stream().filter(FileRead::isFetchedIn).toList(), new FetchFence(below));
    }
  }
}
