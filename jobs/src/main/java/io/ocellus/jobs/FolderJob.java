package io.ocellus.jobs;

import static java.util.Objects.requireNonNull;

import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.sink.Format;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionWithRandomSeed;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.LongAccumulator;

/** Reads an input, computes a product and writes it, all in one stage whose tasks are the parts. */
final class FolderJob {
  private final Dataset<Row> results;
  private final Product product;
  private final QueryExecution query;

  /** Of all the parts, and of those that this run did. */
  record Outcome(Totals all, Totals now) {}

  FolderJob(Product product) {
    this.product = product;
    this.results = product.results();
    this.query = results.queryExecution();
  }

  /** Whether a second run would give other results. */
  boolean isRandom() {
    return query
        .analyzed()
        .exists(
            node ->
                Seqs.<Expression>list(node.expressions()).stream()
                    .anyMatch(each -> each.exists(ExpressionWithRandomSeed.class::isInstance)));
  }

  Partition[] parts() {
    return query.toRdd().partitions();
  }

  /** Does the parts that the journal does not list. */
  Outcome run(Journal journal, PrintWriter progress) throws IOException {
    SparkSession spark = results.sparkSession();
    Map<Integer, Totals> done = journal.done();
    int[] pending =
        IntStream.range(0, parts().length).filter(part -> !done.containsKey(part)).toArray();
    LongAccumulator finished = spark.sparkContext().longAccumulator();
    PartTask task =
        new PartTask(
            journal.output(),
            product.format(),
            product.members(),
            product.format() == Format.PARQUET
                ? ParquetFiles.of(
                    spark, (StructType) results.schema().fields()[Product.PAYLOAD].dataType())
                : null,
            finished);
    try (ProgressBar bar =
        new ProgressBar(progress, parts().length, () -> done.size() + finished.sum())) {
      SQLExecution.withNewExecutionId(
          query,
          scala.Option.apply("ocellus"),
          () ->
              query
                  .toRdd()
                  .toJavaRDD()
                  .mapPartitionsWithIndex(task::run, false)
                  .collectPartitions(pending));
    }
    Map<Integer, Totals> all = journal.done();
    return new Outcome(
        all.values().stream().reduce(Totals.NONE, Totals::plus),
        Arrays.stream(pending)
            .mapToObj(part -> requireNonNull(all.get(part)))
            .reduce(Totals.NONE, Totals::plus));
  }
}
