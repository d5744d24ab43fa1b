package io.ocellus.spark.sink;

import static org.apache.spark.sql.functions.lit;

import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The columns of the rows that the {@link Sink} takes.
 *
 * @param payload a struct of the members' bytes, or of a table's columns
 * @param name where its files go, as one of the {@link Names}; NULL if its key says so
 * @param reason why it has failed, or NULL
 * @param path with the stamp, what a list of errors says of its input
 */
public record SinkRow(
    Column key,
    Column payload,
    Column name,
    Column isSkipped,
    Column reason,
    Column isKept,
    Column path,
    Column stamp) {
  static final int KEY = 0;
  static final int PAYLOAD = 1;
  static final int NAME = 2;
  static final int IS_SKIPPED = 3;
  static final int REASON = 4;
  static final int IS_KEPT = 5;
  static final int PATH = 6;
  static final int STAMP = 7;

  /** Only in the rows of a {@link Partitioned} write: an array of their values, with no NULL. */
  static final int PARTITION = 8;

  /** Of rows that are all to be written, under their keys. */
  static SinkRow of(Column key, Column payload) {
    Column none = lit(null).cast("string");
    return new SinkRow(key, payload, none, lit(false), none, lit(true), none, none);
  }

  /** With any further columns at the end. */
  public Dataset<Row> from(Dataset<Row> rows, Column... further) {
    Column[] own = {
      key.as(SinkColumns.KEY),
      payload.as("payload"),
      name.as("name"),
      isSkipped.as("skipped"),
      reason.as("reason"),
      isKept.as("kept"),
      path.as("path"),
      stamp.as("stamp")
    };
    return rows.select(ArrayUtils.addAll(own, further));
  }
}
