package io.ocellus.spark.parquet;

import io.ocellus.spark.files.HadoopSettings;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.RecordReaderIterator;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/**
 * Opens the splits of a scan whose rows may be large.
 *
 * @param rest the reader of all but the binary leaves; null if Spark reads those too
 */
record FileReader(
    StructType wanted, SparksReader whole, @Nullable SparksReader rest, HadoopSettings conf)
    implements Serializable {
  /** Spark is faster with smaller values. */
  private static final int LEAST_ROW_BYTES = 1 << 10;

  /** Of rows or batches, as Spark's own. */
  Iterator<?> open(PartitionedFile file) {
    Optional<Footer> footer = Footer.of(file.toPath(), conf.value());
    long rowBytes = rowBytes(footer, this::isWanted);
    SparksReader others = rest;
    if (others == null) {
      return whole.open(file, rowBytes);
    }
    List<List<String>> leaves = BinaryLeaves.paths(wanted);
    long restBytes = rowBytes(footer, path -> !leaves.contains(path) && isWanted(path));
    return new RecordReaderIterator<>(
        new SplitReader(
            wanted,
            new SplitReader.Source(numbered(wanted), () -> whole.open(file, rowBytes)),
            new SplitReader.Source(
                numbered(BinaryLeaves.rest(wanted)), () -> others.open(file, restBytes)),
            footer.map(known -> columns(known, leaves)).orElse(List.of())));
  }

  private static long rowBytes(Optional<Footer> footer, Predicate<List<String>> columns) {
    return footer.map(known -> known.rowBytes(columns)).orElse(0L);
  }

  /** None if Spark is to read them. */
  private static List<BinaryColumn> columns(Footer footer, List<List<String>> leaves) {
    return footer.rowBytes(leaves::contains) >= LEAST_ROW_BYTES
            && leaves.stream().allMatch(footer::hasBytesAt)
        ? leaves.stream().map(path -> new BinaryColumn(footer, path)).toList()
        : List.of();
  }

  static StructType numbered(StructType schema) {
    return List.of(schema.fieldNames()).contains(SplitReader.ROW_NUMBER)
        ? schema
        : schema.add(SplitReader.ROW_NUMBER, DataTypes.LongType);
  }

  private boolean isWanted(List<String> path) {
    return Arrays.stream(wanted.fieldNames()).anyMatch(path.get(0)::equalsIgnoreCase);
  }
}
