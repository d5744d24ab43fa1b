package io.ocellus.spark.parquet;

import java.io.Serializable;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import scala.Function1;
import scala.collection.Iterator;

/**
 * Spark's own reader of some columns.
 *
 * @param mayShrink whether the rows of a batch are left to us
 */
record SparksReader(
    Function1<PartitionedFile, Iterator<InternalRow>> reader, int batchRows, boolean mayShrink)
    implements Serializable {
  static final int BATCH_BYTES = 4 << 20;

  /** Spark fixes a batch's rows on the driver, where no one knows how large a file's rows are. */
  Iterator<?> open(PartitionedFile file, long rowBytes) {
    Iterator<?> rows = reader.apply(file);
    long fitting = Math.max(1, BATCH_BYTES / Math.max(1, rowBytes));
    if (mayShrink && fitting < batchRows) {
      try {
        if (FieldUtils.readField(rows, "rowReader", true)
            instanceof VectorizedParquetRecordReader vectors) {
          FieldUtils.writeField(vectors, "capacity", (int) fitting, true);
        }
      } catch (IllegalAccessException | IllegalArgumentException e) {
        // A build of Spark that keeps it elsewhere keeps its own size.
      }
    }
    return rows;
  }
}
