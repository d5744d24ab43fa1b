package io.ocellus.spark.source;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** The settings by which a listing is dealt into parts. */
record PartSize(int cores, long mostBytes) {
  static PartSize of(SparkSession spark) {
    SQLConf conf = spark.sessionState().conf();
    return new PartSize(
        conf.filesMinPartitionNum().isDefined()
            ? (Integer) conf.filesMinPartitionNum().get()
            : spark.sparkContext().defaultParallelism(),
        conf.filesMaxPartitionBytes());
  }
}
