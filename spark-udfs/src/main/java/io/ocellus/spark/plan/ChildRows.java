package io.ocellus.spark.plan;

import io.ocellus.spark.interop.Seqs;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanExecBase;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.JavaConverters;

/**
 * Reads a scan's rows or vectors in place, also through a simple filter and projection. Spark's own
 * rows would copy each file twice more.
 */
final class ChildRows {
  /** With the numbers, what a vector's row gives just as an unsafe row does. */
  private static final List<DataType> PLAIN =
      List.of(
          DataTypes.BinaryType,
          DataTypes.StringType,
          DataTypes.BooleanType,
          DataTypes.DateType,
          DataTypes.TimestampType);

  /** Its projection copies no bytes. */
  private record Steps(
      Expression condition,
      @Nullable SQLMetric passed,
      scala.collection.immutable.List<Expression> columns,
      scala.collection.immutable.List<Attribute> input)
      implements Serializable {
    @SuppressWarnings("deprecation") // Scala 2.12 has no other converters.
    Iterator<InternalRow> run(Iterator<InternalRow> rows) {
      BasePredicate predicate = Predicate.create(condition, input);
      MutableProjection projection = MutableProjection.create(columns, input);

      return JavaConverters.asJavaIterator(
          JavaConverters.asScalaIterator(rows)
              .filter(predicate::eval)
              .map(
                  row -> {
                    if (passed != null) {
                      passed.add(1);
                    }
                    return projection.apply(row);
                  }));
    }
  }

  private ChildRows() {}

  static JavaRDD<InternalRow> of(SparkPlan child) {
    SparkPlan top = child instanceof WholeStageCodegenExec stage ? stage.child() : child;
    SparkPlan middle = top instanceof ProjectExec project ? project.child() : top;
    SparkPlan bottom = middle instanceof FilterExec filter ? filter.child() : middle;
    boolean isSimple =
        child instanceof WholeStageCodegenExec
            && Stream.of(top, middle)
                .allMatch(step -> step.expressions().forall(ChildRows::isPlain));
    JavaRDD<InternalRow> rows = isSimple ? scanned(bottom) : null;
    if (rows == null) {
      return child.execute().toJavaRDD();
    }
    if (top instanceof ColumnarToRowExec
        && !bottom.schema().exists(field -> field.dataType() instanceof StructType)) {
      return rows;
    }
    List<Expression> columns =
        Seqs.<NamedExpression>list(
                top instanceof ProjectExec project ? project.projectList() : top.output())
            .stream()
            .map(Expression.class::cast)
            .toList();
    Steps steps =
        middle instanceof FilterExec filter
            ? new Steps(
                filter.condition(),
                filter.longMetric("numOutputRows"),
                Seqs.of(columns),
                bottom.output().toList())
            : new Steps(Literal.TrueLiteral(), null, Seqs.of(columns), bottom.output().toList());
    return rows.mapPartitions(steps::run, true);
  }

  /** Null unless it is a scan whose rows can be read as they are. */
  private static @Nullable JavaRDD<InternalRow> scanned(SparkPlan plan) {
    if (plan instanceof InputAdapter input && input.child() instanceof DataSourceV2ScanExecBase) {
      return input.child().execute().toJavaRDD();
    }
    if (!(plan instanceof ColumnarToRowExec toRows && isPlain(plan.schema()))) {
      return null;
    }
    SQLMetric batches = toRows.longMetric("numInputBatches");
    SQLMetric rows = toRows.longMetric("numOutputRows");
    return toRows
        .child()
        .executeColumnar()
        .toJavaRDD()
        .flatMap(
            batch -> {
              batches.add(1);
              rows.add(batch.numRows());
              return batch.rowIterator();
            });
  }

  /**
   * What can throw or draw numbers depends on how Spark runs it. Only generated code reads a
   * vector's structs right, and a subquery must first be run.
   */
  private static boolean isPlain(Expression expression) {
    return Conditions.cannotThrow(expression instanceof Alias alias ? alias.child() : expression)
        && !expression.exists(
            part -> part instanceof CodegenFallback || part instanceof PlanExpression);
  }

  private static boolean isPlain(DataType type) {
    return type instanceof StructType struct
        ? struct.forall(field -> isPlain(field.dataType()))
        : type instanceof NumericType || PLAIN.contains(type);
  }
}
