package io.ocellus.jobs;

import static io.ocellus.spark.ImageFunctions.img_encode;
import static io.ocellus.spark.ImageFunctions.img_error;
import static io.ocellus.spark.ImageFunctions.try_img;
import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;

import io.ocellus.jobs.FolderCommand.Format;
import io.ocellus.jobs.FolderCommand.Product;
import io.ocellus.jobs.files.Folder;
import io.ocellus.jobs.files.Listing;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.api.java.function.ForeachPartitionFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Column;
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
  private static final int FILES = 3;

  private final SparkSession spark;
  private final Listing listing;
  private final Folder output;
  private final Failures failures;

  FolderJob(SparkSession spark, Listing listing, Folder output) {
    this.spark = spark;
    this.listing = listing;
    this.output = output;
    this.failures =
        new Failures(
            output, spark.sparkContext().longAccumulator(), spark.sparkContext().longAccumulator());
  }

  long finished() {
    return failures.finished().sum();
  }

  long failures() {
    return failures.failed().sum();
  }

  void run(Product product, Format format) throws IOException {
    List<Column> files = new ArrayList<>();
    List<Column> reasons = new ArrayList<>(List.of(col("unreadable")));
    for (Column image : product.images()) {
      Column file = img_encode(image, format == Format.PNG1 ? "png1" : "png");
      files.add(try_img(file));
      reasons.add(img_error(file));
    }
    Dataset<Row> rows =
        listing
            .read(spark)
            .select(
                col("path"),
                col("key"),
                coalesce(reasons.toArray(Column[]::new)).as("reason"),
                array(files.toArray(Column[]::new)).as("files"));
    if (format == Format.PARQUET) {
      writeParquet(rows, product, failures);
    } else {
      writeFiles(rows, product.numbered(), failures);
    }
    output.write(DONE_MARK, new byte[0]);
  }

  private static void writeFiles(Dataset<Row> rows, boolean numbered, Failures failures) {
    rows.foreachPartition(
        (ForeachPartitionFunction<Row>)
            partition -> {
              Failures.OfTask ofTask = failures.ofTask();
              while (partition.hasNext()) {
                Row row = partition.next();
                ofTask.count(
                    row.getString(PATH),
                    row.isNullAt(REASON)
                        ? write(row, numbered, failures.output())
                        : row.getString(REASON));
              }
              ofTask.save();
            });
  }

  /**
   * Gives the reason if the file system refuses this row's name. Any other fault fails the task.
   */
  private static @Nullable String write(Row row, boolean numbered, Folder output)
      throws IOException {
    List<byte[]> files = row.getList(FILES);
    try {
      for (int i = 0; i < files.size(); i++) {
        output.write(row.getString(KEY) + (numbered ? "." + i : "") + ".png", files.get(i));
      }
      return null;
    } catch (FileSystemException e) {
      return "the result cannot be written: " + e.getMessage();
    }
  }

  private static void writeParquet(Dataset<Row> rows, Product product, Failures failures) {
    Column files = product.numbered() ? col("files") : col("files").getItem(0);
    rows.mapPartitions(
            (MapPartitionsFunction<Row, Row>)
                partition -> new SoundRows(partition, failures.ofTask()),
            Encoders.row(rows.schema()))
        .select(col("path"), files.as(product.name()))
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
        failures.count(row.getString(PATH), row.getString(REASON));
        next = row.isNullAt(REASON) ? row : null;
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
