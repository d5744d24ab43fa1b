package io.ocellus.jobs;

import static org.apache.spark.sql.functions.col;

import io.ocellus.spark.ImageFunctions;
import io.ocellus.spark.sink.Member;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A {@link TableInput} that holds the paths of its files. */
final class Manifest {
  /** About the 128 MB of a folder's part, in photos. */
  private static final int ROWS_PER_PART = 1000;

  private Manifest() {}

  /** Whether a table has a column {@code path}, and no files that the user may have meant. */
  static boolean isPlain(StructType schema) {
    StructField[] columns = schema.fields();
    return Arrays.stream(columns).noneMatch(column -> Member.holdsFiles(column.dataType()))
        && Arrays.stream(columns)
            .anyMatch(
                column ->
                    column.name().equalsIgnoreCase(Input.PATH)
                        && column.dataType() instanceof StringType);
  }

  /**
   * Replaces each path in {@code content} by its file. A million paths fit one split, so the rows
   * are dealt out first, in the same way when the job is resumed.
   */
  static Dataset<Row> withFiles(Dataset<Row> rows) {
    long count = rows.count();
    int cores = Integer.parseInt(rows.sparkSession().conf().get("spark.sql.files.minPartitionNum"));
    int parts = (int) Math.max(1, Math.max(Math.min(cores, count), count / ROWS_PER_PART));
    Column[] place = TableInput.place();
    Column file = ImageFunctions.img_read(col(Input.CONTENT));
    return rows.repartition(parts, place)
        .sortWithinPartitions(place)
        .withColumns(
            new TreeMap<>(
                Map.of(
                    Input.CONTENT,
                    ImageFunctions.try_img(file),
                    TableInput.UNREAD,
                    failure(file))));
  }

  /** As {@code img_error}, but it does not decode the file, which need not be an image. */
  static Column failure(Column file) {
    return ImageFunctions.img_error(functions.array(file));
  }
}
