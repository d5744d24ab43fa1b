package io.ocellus.spark.source;

import io.ocellus.spark.files.Slice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A read of some of the columns.
 *
 * @param pruned null if Spark has not said which
 */
record FilesScan(FilesTable table, @Nullable StructType pruned, SparkSession spark, PartSize size)
    implements Scan {
  /** Spark takes two reads for the same only if these are equal. */
  private record Once(FilesScan scan, List<Slice> parts) implements Batch {
    @Override
    public InputPartition[] planInputPartitions() {
      return Readers.partitions(parts);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      List<Field> fields = scan.fields();
      SampleKeys keys =
          scan.table.kind() == RowKind.SAMPLE && fields.contains(Field.KEY)
              ? scan.table.sampleKeys(scan.spark, parts)
              : SampleKeys.OWN;
      return Readers.of(scan.table.options(), fields, fields, keys);
    }
  }

  @Override
  public StructType readSchema() {
    return pruned == null ? table.kind().schema() : pruned;
  }

  @Override
  public String description() {
    return table.name();
  }

  @Override
  public Batch toBatch() {
    if (table.kind() == RowKind.TILE) {
      return table
          .tiles(spark)
          .read(Readers.of(table.options(), fields(), fields(), SampleKeys.OWN));
    }
    return new Once(this, table.parts(spark, size));
  }

  @Override
  public MicroBatchStream toMicroBatchStream(String checkpoint) {
    if (table.kind() == RowKind.TILE) {
      throw new IllegalArgumentException(
          "a stream cannot be read by tiles; img_tiles cuts its images");
    }

    // A Spark that does not say which columns a stream needs expects the hidden after the others.
    List<Field> given =
        pruned == null
            ? Stream.concat(fields().stream(), table.kind().hidden().stream()).toList()
            : fields();
    try {
      // A shard that is yet to come may repeat any key.
      Readers readers = Readers.of(table.options(), fields(), given, SampleKeys.BELOW_ROOT);
      return new FilesStream(table.selection(spark), checkpoint, size, readers);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return new CustomMetric[] {new FileCount.Skipped(), new FileCount.Unreadable()};
  }

  private List<Field> fields() {
    return Arrays.stream(readSchema().fieldNames()).map(Field::named).toList();
  }
}
