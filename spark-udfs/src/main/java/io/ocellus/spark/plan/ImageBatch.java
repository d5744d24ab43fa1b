package io.ocellus.spark.plan;

import io.ocellus.spark.interop.Seqs;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/** The logical node that computes chains as one pipeline. */
public final class ImageBatch extends LogicalPlan {
  private final BatchColumns columns;
  private final LogicalPlan child;

  public ImageBatch(
      Seq<Attribute> kept, Seq<Expression> chains, Seq<Attribute> results, LogicalPlan child) {
    this.columns = new BatchColumns(kept.toList(), chains.toList(), results.toList());
    this.child = child;
  }

  BatchColumns columns() {
    return columns;
  }

  @Override
  public scala.collection.immutable.List<LogicalPlan> children() {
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
  public LogicalPlan withNewChildrenInternal(scala.collection.IndexedSeq<LogicalPlan> children) {
    return new ImageBatch(columns.kept(), columns.chains(), columns.results(), children.head());
  }

  @SuppressWarnings("MissingOverride")
  public LogicalPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<LogicalPlan> children) {
    return withNewChildrenInternal((scala.collection.IndexedSeq<LogicalPlan>) children);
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
    return other instanceof ImageBatch;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ImageBatch that
        && columns.equals(that.columns)
        && child.equals(that.child);
  }

  @Override
  public int hashCode() {
    return 31 * columns.hashCode() + child.hashCode();
  }
}
