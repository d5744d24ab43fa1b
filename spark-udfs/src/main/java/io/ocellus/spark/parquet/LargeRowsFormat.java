package io.ocellus.spark.parquet;

import io.ocellus.spark.files.HadoopSettings;
import io.ocellus.spark.interop.Seqs;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat$;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.runtime.AbstractFunction1;

/** Spark's Parquet, for tables whose rows may be large. */
final class LargeRowsFormat extends ParquetFileFormat {
  private static final String BATCH_ROWS = "spark.sql.parquet.columnarReaderBatchSize";

  /** Scala's lambdas can be sent to executors, and Java's cannot. */
  private static final class Opener
      extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>> implements Serializable {
    private final FileReader reader;

    Opener(FileReader reader) {
      this.reader = reader;
    }

    @Override
    @SuppressWarnings("unchecked") // Spark passes batches off as rows.
    public Iterator<InternalRow> apply(PartitionedFile file) {
      return (Iterator<InternalRow>) reader.open(file);
    }
  }

  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark, Job job, Map<String, String> options, StructType schema) {
    HadoopSettings.withoutOrigins(job.getConfiguration());
    return NoLargeBounds.of(super.prepareWrite(spark, job, options, schema));
  }

  @Override
  @SuppressWarnings({"unchecked", "rawtypes"}) // The kind of Seq differs with Scala's version.
  public Option vectorTypes(StructType wanted, StructType partition, SQLConf conf) {
    return BinaryLeaves.paths(wanted).isEmpty()
        ? super.vectorTypes(wanted, partition, conf)
        : Option.empty();
  }

  // Each Scala version overrides with one of these two.
  @SuppressWarnings("MissingOverride")
  public Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
      SparkSession spark,
      StructType all,
      StructType partition,
      StructType wanted,
      scala.collection.immutable.Seq<Filter> filters,
      Map<String, String> options,
      Configuration conf) {
    return buildReaderWithPartitionValues(
        spark, all, partition, wanted, (scala.collection.Seq<Filter>) filters, options, conf);
  }

  @SuppressWarnings("MissingOverride")
  public Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
      SparkSession spark,
      StructType all,
      StructType partition,
      StructType wanted,
      scala.collection.Seq<Filter> filters,
      Map<String, String> options,
      Configuration conf) {
    SQLConf settings = spark.sessionState().conf();
    // Each reader writes its schema into its configuration.
    BiFunction<StructType, List<Filter>, SparksReader> sparks =
        (schema, pushed) ->
            new SparksReader(
                new ParquetFileFormat()
                    .buildReaderWithPartitionValues(
                        spark,
                        all,
                        partition,
                        schema,
                        Seqs.of(pushed),
                        options,
                        HadoopSettings.withoutOrigins(new Configuration(conf))),
                settings.parquetVectorizedReaderBatchSize(),
                !settings.contains(BATCH_ROWS));
    List<Filter> given = Seqs.list(filters);
    if (!BinaryLeaves.mayBeLarge(wanted)) {
      return sparks.apply(wanted, given).reader();
    }
    List<List<String>> leaves = BinaryLeaves.paths(wanted);
    boolean readsLeaves =
        !leaves.isEmpty()
            && options.get(FileFormat$.MODULE$.OPTION_RETURNING_BATCH()).contains("true")
            && !settings.parquetFieldIdReadEnabled()
            && !conf.getBoolean(ParquetInputFormat.PAGE_VERIFY_CHECKSUM_ENABLED, false);
    if (!readsLeaves) {
      return new Opener(
          new FileReader(wanted, sparks.apply(wanted, given), null, new HadoopSettings(conf)));
    }
    // Parquet takes a column that is filtered and not read to be NULL.
    List<Filter> onRest =
        given.stream()
            .filter(filter -> leaves.stream().noneMatch(leaf -> uses(filter, leaf)))
            .toList();
    return new Opener(
        new FileReader(
            wanted,
            sparks.apply(FileReader.numbered(wanted), given),
            sparks.apply(FileReader.numbered(BinaryLeaves.rest(wanted)), onRest),
            new HadoopSettings(conf)));
  }

  private static boolean uses(Filter filter, List<String> leaf) {
    return Arrays.stream(filter.v2references())
        .anyMatch(path -> String.join(".", path).equalsIgnoreCase(String.join(".", leaf)));
  }
}
