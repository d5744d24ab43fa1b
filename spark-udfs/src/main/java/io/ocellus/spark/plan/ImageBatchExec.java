package io.ocellus.spark.plan;

import io.ocellus.spark.Setting;
import io.ocellus.spark.interop.Seqs;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/** Runs chains as one pipeline over batches of rows. Its rows are not unsafe rows. */
public final class ImageBatchExec extends SparkPlan {
  private final BatchColumns columns;
  private final SparkPlan child;
  private @Nullable Metrics counters;

  public ImageBatchExec(
      Seq<Attribute> kept, Seq<Expression> chains, Seq<Attribute> results, SparkPlan child) {
    this.columns = new BatchColumns(kept.toList(), chains.toList(), results.toList());
    this.child = child;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    BatchTask task =
        new BatchTask(
            columns, Seqs.of(Seqs.list(child.output())), Setting.engineOptions(conf()), counters());
    return child.execute().toJavaRDD().mapPartitionsWithIndex(task::run, true).rdd();
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return counters().byName();
  }

  private synchronized Metrics counters() {
    if (counters == null) {
      counters = Metrics.of(sparkContext());
    }
    return counters;
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public scala.collection.immutable.List<SortOrder> outputOrdering() {
    return child.outputOrdering().toList();
  }

  @Override
  public scala.collection.immutable.List<SparkPlan> children() {
    return Seqs.of(List.of(child));
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return columns.output();
  }

  @Override
  public AttributeSet producedAttributes() {
    return columns.produced();
  }

  // Each Scala version overrides with one of these two.
  @SuppressWarnings("MissingOverride")
  public SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children) {
    return new ImageBatchExec(columns.kept(), columns.chains(), columns.results(), children.head());
  }

  @SuppressWarnings("MissingOverride")
  public SparkPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> children) {
    return withNewChildrenInternal((scala.collection.IndexedSeq<SparkPlan>) children);
  }

  @Override
  public int productArity() {
    return BatchColumns.ARITY;
  }

  @Override
  public Object productElement(int index) {
    return columns.productElement(index, child);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof ImageBatchExec;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ImageBatchExec that
        && columns.equals(that.columns)
        && child.equals(that.child);
  }

  @Override
  public int hashCode() {
    return 31 * columns.hashCode() + child.hashCode();
  }
}
