package io.ocellus.spark.plan;

import io.ocellus.spark.interop.Seqs;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Plans an {@link ImageBatch} so that Spark copies its results into one row's buffer at most, which
 * is what the heap's budget allows for.
 */
final class ImageBatchStrategy extends SparkStrategy {
  @Override
  public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
    if (plan instanceof ImageBatch batch) {
      return Seqs.of(List.of(withUnsafeRows(batch)));
    }
    if (plan instanceof FetchFence) {
      return Seqs.of(List.of(planLater(FetchFence.removed(plan))));
    }
    // Spark drops a projection that changes nothing, and only that one makes unsafe rows here.
    if (plan instanceof Project top
        && !top.outputSet().equals(top.child().outputSet())
        && isUnfusedOverBatch(top, false)) {
      return Seqs.of(List.of(new ProjectExec(top.projectList(), byReference(top.child()))));
    }
    return Seqs.of(List.of());
  }

  /**
   * Sorts and shuffles need unsafe rows. Making those in the batch operator would copy every pixel
   * once more, whereas a projection above it is fused with the next operator's generated code. It
   * renames the results, so that Spark does not drop it as redundant.
   */
  private SparkPlan withUnsafeRows(ImageBatch batch) {
    List<Attribute> results = new ArrayList<>();
    List<NamedExpression> renamed = Seqs.list(batch.columns().kept());
    for (Attribute result : Seqs.list(batch.columns().results())) {
      Attribute inner = result.newInstance();
      results.add(inner);
      renamed.add(Projections.alias(inner, result.name(), result.exprId()));
    }
    return new ProjectExec(Seqs.of(renamed), exec(batch, Seqs.of(results)));
  }

  /**
   * Whether projections and filters lead down to a batch, and Spark generates no code for one of
   * them. Each of them could then copy the pixels into a buffer of its own.
   */
  private static boolean isUnfusedOverBatch(LogicalPlan plan, boolean isUnfusedAbove) {
    if (!(plan instanceof Project || plan instanceof Filter || plan instanceof ImageBatch)) {
      return false;
    }
    SQLConf conf = SQLConf.get();
    boolean isUnfused =
        isUnfusedAbove
            || !conf.wholeStageEnabled()
            || WholeStageCodegenExec.isTooManyFields(conf, plan.schema());
    return plan instanceof ImageBatch
        ? isUnfused
        : isUnfusedOverBatch(
            plan.children().head(),
            isUnfused
                || plan.expressions()
                    .exists(each -> each.exists(CodegenFallback.class::isInstance)));
  }

  private SparkPlan byReference(LogicalPlan plan) {
    if (plan instanceof ImageBatch batch) {
      return exec(batch, batch.columns().results());
    }
    SparkPlan child = byReference(plan.children().head());
    return plan instanceof Filter filter
        ? new ByReferenceExec(filter.condition(), Projections.ofAll(filter).projectList(), child)
        : new ByReferenceExec(Literal.TrueLiteral(), ((Project) plan).projectList(), child);
  }

  private SparkPlan exec(ImageBatch batch, scala.collection.Seq<Attribute> results) {
    BatchColumns columns = batch.columns();
    return new ImageBatchExec(
        columns.kept(),
        columns.chains(),
        results,
        columns.shared(),
        columns.terms(),
        planLater(batch.children().head()));
  }
}
