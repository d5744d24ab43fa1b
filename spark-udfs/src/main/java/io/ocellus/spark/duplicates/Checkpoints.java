package io.ocellus.spark.duplicates;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Keeps the results of a step. Spark frees those on executors once nothing refers to them. */
final class Checkpoints {
  private Checkpoints() {}

  /** In the checkpoint folder if Spark has one, where they outlast the loss of an executor. */
  static Dataset<Row> of(Dataset<Row> rows) {
    if (rows.sparkSession().sparkContext().getCheckpointDir().isEmpty()) {
      return rows.localCheckpoint();
    }
    // Spark computes a checkpoint twice, unless its input is at hand.
    return rows.localCheckpoint().checkpoint();
  }
}
