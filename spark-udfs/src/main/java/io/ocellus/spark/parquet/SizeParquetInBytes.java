package io.ocellus.spark.parquet;

import io.ocellus.spark.settings.Setting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.SystemUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.DataSourceRegister;
import scala.Tuple2;

/** Changes the Parquet scans and writes whose rows may be large, since Spark counts only rows. */
public final class SizeParquetInBytes extends Rule<LogicalPlan> {
  /** Parquet would look at its sizes only after 100 to 10,000 rows. */
  public static final Map<String, String> CHECKS =
      Map.of("parquet.page.size.row.check.min", "1", "parquet.page.size.row.check.max", "8");

  /** Each task would hold 128 MiB. */
  private static final Map<String, String> GROUPS =
      Map.of("parquet.block.size", String.valueOf(16 << 20));

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return Setting.PARQUET.isOn(conf()) ? changed(plan) : plan;
  }

  private static LogicalPlan changed(LogicalPlan plan) {
    if (plan instanceof LogicalRelation scan
        && scan.relation() instanceof HadoopFsRelation files
        && isSparks(files.fileFormat())
        && BinaryLeaves.mayBeLarge(files.dataSchema())) {
      return with(scan, files, ours(files));
    }
    LogicalPlan node = plan.mapChildren(SizeParquetInBytes::changed);
    if (node instanceof InsertIntoHadoopFsRelationCommand write
        && isSparks(write.fileFormat())
        && BinaryLeaves.mayBeLarge(write.query().schema())) {
      LogicalPlan sized = with(write, write.options(), options(write));
      return hasImageFooter(write.fileFormat())
          ? sized
          : with(sized, write.fileFormat(), new LargeRowsFormat());
    }
    return node.subqueries().isEmpty() ? node : node.mapExpressions(SizeParquetInBytes::changed);
  }

  /** A join's build side must stay equal to its copy in a dynamic filter. */
  private static Expression changed(Expression expression) {
    return expression instanceof SubqueryExpression subquery
        ? subquery.withNewPlan(changed(subquery.plan()))
        : expression.mapChildren(SizeParquetInBytes::changed);
  }

  /** Delta's and other subclasses are left alone. */
  private static boolean isSparks(FileFormat format) {
    return format.getClass() == ParquetFileFormat.class || hasImageFooter(format);
  }

  private static boolean hasImageFooter(FileFormat format) {
    return format instanceof DataSourceRegister named
        && named.shortName().equals("ocellus-parquet");
  }

  /** All Parquet formats are equal, and Spark drops a change to an equal plan, hence the option. */
  private static HadoopFsRelation ours(HadoopFsRelation files) {
    return new HadoopFsRelation(
        files.location(),
        files.partitionSchema(),
        files.dataSchema(),
        files.bucketSpec(),
        new LargeRowsFormat(),
        files.options().$plus(new Tuple2<>(Setting.PARQUET.key(), "true")),
        files.sparkSession());
  }

  private static scala.collection.immutable.Map<String, String> options(
      InsertIntoHadoopFsRelationCommand write) {
    scala.collection.immutable.Map<String, String> options = write.options();
    Configuration given = SparkSession.active().sessionState().newHadoopConfWithOptions(options);
    Map<String, String> added = new HashMap<>();
    for (Map<String, String> group : List.of(CHECKS, GROUPS)) {
      if (group.keySet().stream().allMatch(key -> given.get(key) == null)) {
        added.putAll(group);
      }
    }
    if (SystemUtils.IS_OS_UNIX
        && "file".equals(write.outputPath().toUri().getScheme())
        && given.get("fs.file.impl") == null) {
      added.putAll(QuickLocalFileSystem.SETTINGS);
    }
    for (Map.Entry<String, String> setting : added.entrySet()) {
      options = options.$plus(new Tuple2<>(setting.getKey(), setting.getValue()));
    }
    return options;
  }

  /** Spark's releases differ in these nodes' other fields. */
  @SuppressWarnings("ReferenceEquality")
  private static LogicalPlan with(LogicalPlan node, Object field, Object replacement) {
    Object[] fields =
        IntStream.range(0, node.productArity()).mapToObj(node::productElement).toArray();
    fields[IntStream.range(0, fields.length).filter(i -> fields[i] == field).max().orElseThrow()] =
        replacement;
    return node.makeCopy(fields);
  }
}
