package io.ocellus.jobs;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;

import io.ocellus.spark.ImageFunctions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;

/** What a command makes of each row of a listing, in a form that fails no task on a bad row. */
final class Product {
  private final Format format;
  private final List<Column> reasons = new ArrayList<>(List.of(col("unreadable")));
  private final Map<String, Column> files = new LinkedHashMap<>();
  private final List<Column> columns = new ArrayList<>();
  private Dataset<Row> rows;
  private Column kept = lit(true);

  Product(Dataset<Row> rows, Format format) {
    this.rows = rows;
    this.format = format;
  }

  /** Makes a column that later expressions can name, and returns its type. */
  DataType define(String name, Column value) {
    String reason = "reason " + reasons.size();
    rows =
        rows.select(
            col("*"),
            ImageFunctions.try_img(value).as(name),
            ImageFunctions.img_error(value).as(reason));
    reasons.add(col(reason));
    return rows.schema().apply(name).dataType();
  }

  /** Gives the image's bytes, which file formats write under the key and this name. */
  Column encoded(String fileName, Column image) {
    Column file = format.encode(image);
    reasons.add(ImageFunctions.img_error(file));
    addFile(fileName + format.extension(), ImageFunctions.try_img(file));
    return ImageFunctions.try_img(file);
  }

  void addFile(String suffix, Column bytes) {
    files.put(suffix, bytes);
  }

  /** For Parquet. */
  void addColumn(String name, Column value) {
    columns.add(value.as(name));
  }

  void keepOnly(Column condition) {
    kept = condition.eqNullSafe(true);
  }

  Format format() {
    return format;
  }

  List<String> suffixes() {
    return List.copyOf(files.keySet());
  }

  /** Each row's path, key, reason for failing, whether it is kept, and its files or columns. */
  Dataset<Row> results() {
    Column payload =
        format == Format.PARQUET
            ? struct(columns.toArray(Column[]::new))
            : array(files.values().toArray(Column[]::new));
    Column reason = coalesce(reasons.toArray(Column[]::new));
    return rows.select(
        col("path"), col("key"), reason.as("reason"), kept.as("kept"), payload.as("payload"));
  }
}
