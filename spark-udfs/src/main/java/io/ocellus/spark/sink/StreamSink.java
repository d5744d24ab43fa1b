package io.ocellus.spark.sink;

import io.ocellus.spark.files.RunningStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.encoders.ExpressionEncoder;
import org.apache.spark.sql.execution.streaming.sources.ForeachBatchSink;
import org.apache.spark.sql.streaming.OutputMode;
import scala.runtime.BoxedUnit;

/** Appends each batch of a stream as one {@link DataFrameWrite}. */
public final class StreamSink implements org.apache.spark.sql.execution.streaming.Sink {
  private final SinkOptions options;

  public StreamSink(SinkOptions options, OutputMode mode) {
    if (!mode.equals(OutputMode.Append())) {
      throw new IllegalArgumentException(
          "the output mode is %s, but the ocellus sink can only append".formatted(mode));
    }
    this.options = options;
  }

  @Override
  public void addBatch(long batch, Dataset<Row> rows) {
    // Checked here too, since the table below no longer shows which columns are random.
    PartitionColumns.of(rows, options);
    // Spark's own adapter makes a table of the batch, which further queries can build on.
    new ForeachBatchSink<Row>(
            (table, unused) -> write(batch, table), ExpressionEncoder.apply(rows.schema()))
        .addBatch(batch, rows);
  }

  @Override
  public String toString() {
    return "ocellus " + options.output().folder().describe("");
  }

  private BoxedUnit write(long batch, Dataset<Row> rows) {
    String query = Objects.requireNonNull(RunningStream.id(rows.sparkSession()));
    try {
      new DataFrameWrite(rows, options).append(query, batch);
      return BoxedUnit.UNIT;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
