package io.ocellus.jobs;

import static org.apache.spark.sql.functions.col;

import io.ocellus.jobs.files.Folder;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.api.java.function.ForeachPartitionFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Reads the listed files, computes a product and writes it, all in one stage. */
final class FolderJob {
  static final String DONE_MARK = "_SUCCESS";

  private static final int PATH = 0;
  private static final int KEY = 1;
  private static final int REASON = 2;
  private static final int KEPT = 3;
  private static final int PAYLOAD = 4;

  private final Folder output;
  private final Failures failures;

  FolderJob(SparkSession spark, Folder output) {
    this.output = output;
    this.failures =
        new Failures(
            output,
            spark.sparkContext().longAccumulator(),
            spark.sparkContext().longAccumulator(),
            spark.sparkContext().longAccumulator());
  }

  long dropped() {
    return failures.dropped().sum();
  }

  long finished() {
    return failures.finished().sum();
  }

  long failures() {
    return failures.failed().sum();
  }

  void run(Dataset<Row> results, Product product) throws IOException {
    if (product.format() == Format.PARQUET) {
      writeParquet(results, failures);
    } else {
      writeFiles(results, product.suffixes(), failures);
    }
    output.write(DONE_MARK, new byte[0]);
  }

  private static void writeFiles(Dataset<Row> rows, List<String> suffixes, Failures failures) {
    rows.foreachPartition(
        (ForeachPartitionFunction<Row>)
            partition -> {
              Failures.OfTask ofTask = failures.ofTask();
              while (partition.hasNext()) {
                Row row = partition.next();
                ofTask.count(
                    row.getString(PATH),
                    isSound(row) ? write(row, suffixes, failures.output()) : row.getString(REASON),
                    row.getBoolean(KEPT));
              }
              ofTask.save();
            });
  }

  /**
   * Gives the reason if the file system refuses this row's name. Any other fault fails the task.
   */
  private static @Nullable String write(Row row, List<String> suffixes, Folder output)
      throws IOException {
    List<byte[]> files = row.getList(PAYLOAD);
    try {
      for (int i = 0; i < files.size(); i++) {
        if (files.get(i) != null) {
          output.write(row.getString(KEY) + suffixes.get(i), files.get(i));
        }
      }
      return null;
    } catch (FileSystemException e) {
      return "the result cannot be written: " + e.getMessage();
    }
  }

  private static boolean isSound(Row row) {
    return row.isNullAt(REASON) && row.getBoolean(KEPT);
  }

  private static void writeParquet(Dataset<Row> rows, Failures failures) {
    rows.mapPartitions(
            (MapPartitionsFunction<Row, Row>)
                partition -> new SoundRows(partition, failures.ofTask()),
            Encoders.row(rows.schema()))
        .select(col("path"), col("payload.*"))
        .write()
        .mode("append")
        // PNG bytes neither repeat nor compress, and Parquet must check sizes before a row group
        // bursts.
        .option("compression", "none")
        .option("parquet.enable.dictionary", false)
        .option("parquet.page.size.row.check.min", 1)
        .option("parquet.block.size", 32 << 20)
        .parquet(failures.output().describe(""));
  }

  /** The rows that did not fail. The others are saved when the partition ends. */
  private static final class SoundRows implements Iterator<Row> {
    private final Iterator<Row> rows;
    private final Failures.OfTask failures;
    private @Nullable Row next;

    SoundRows(Iterator<Row> rows, Failures.OfTask failures) {
      this.rows = rows;
      this.failures = failures;
    }

    @Override
    public boolean hasNext() {
      while (next == null && rows.hasNext()) {
        Row row = rows.next();
        failures.count(row.getString(PATH), row.getString(REASON), row.getBoolean(KEPT));
        next = isSound(row) ? row : null;
      }
      if (next == null) {
        failures.save();
      }
      return next != null;
    }

    @Override
    public Row next() {
      Row row = hasNext() ? next : null;
      if (row == null) {
        throw new NoSuchElementException();
      }
      next = null;
      return row;
    }
  }
}
