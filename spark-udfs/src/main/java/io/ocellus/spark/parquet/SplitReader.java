package io.ocellus.spark.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/**
 * The batches of one split. Spark reads the ordinary columns and the rows' numbers, so splits and
 * filters are its business, and we add the binary columns. After any trouble with those, Spark
 * reads all from that row on, so what it makes of an odd or damaged file stands.
 */
final class SplitReader extends RecordReader<Void, Object> {
  /**
   * Spark's batches, of these columns and then those of the partition.
   *
   * @param schema with the rows' numbers
   */
  record Source(StructType schema, Supplier<Iterator<?>> batches) {}

  /** Some rows of a binary column. */
  private record Values(BinaryColumn column, List<byte @Nullable []> bytes, List<Integer> depths) {}

  static final String ROW_NUMBER = "_tmp_metadata_row_index";

  private final StructType wanted;
  private final Source whole;
  private List<BinaryColumn> columns;
  private Source source;
  private @Nullable Iterator<?> batches;
  private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0]);
  private ColumnarBatch current = batch;
  private int position;
  private boolean isResumed;
  private long lastRow = -1;

  /** With no columns, Spark reads all from the start. */
  SplitReader(StructType wanted, Source whole, Source rest, List<BinaryColumn> columns) {
    this.wanted = wanted;
    this.whole = whole;
    this.columns = columns;
    this.source = columns.isEmpty() ? whole : rest;
    // Spark tells a missing file from a damaged one by when it fails.
    this.batches = source.batches().get();
  }

  @Override
  public boolean nextKeyValue() throws IOException {
    while (hasRows()) {
      ColumnVector numbers = batch.column(source.schema().fieldIndex(ROW_NUMBER));
      List<Values> values =
          columns.stream()
              .map(column -> new Values(column, new ArrayList<>(), new ArrayList<>()))
              .toList();
      int rows;
      try {
        rows = values.isEmpty() ? batch.numRows() - position : read(numbers, values);
      } catch (IOException | RuntimeException e) {
        close();
        source = whole;
        isResumed = true;
        position = batch.numRows();
        continue;
      }
      current = assemble(values, rows);
      position += rows;
      lastRow = numbers.getLong(position - 1);
      return true;
    }
    return false;
  }

  @Override
  public Object getCurrentValue() {
    return current;
  }

  @Override
  public void close() throws IOException {
    List<Closeable> open = new ArrayList<>(columns);
    if (batches instanceof Closeable reader) {
      open.add(reader);
    }
    columns = List.of();
    batches = null;
    IOUtils.close(open.toArray(Closeable[]::new));
  }

  @Override
  public void initialize(InputSplit split, TaskAttemptContext task) {}

  @Override
  public @Nullable Void getCurrentKey() {
    return null;
  }

  @Override
  public float getProgress() {
    return 0;
  }

  /** Goes to the first row that has not been given. */
  private boolean hasRows() {
    batches = batches == null ? source.batches().get() : batches;
    while (position == batch.numRows()) {
      if (!batches.hasNext()) {
        return false;
      }
      batch = (ColumnarBatch) batches.next();
      ColumnVector numbers = batch.column(source.schema().fieldIndex(ROW_NUMBER));
      position = 0;
      while (isResumed && position < batch.numRows() && numbers.getLong(position) <= lastRow) {
        position++;
      }
    }
    return true;
  }

  /** Returns how many rows it has read. */
  private int read(ColumnVector numbers, List<Values> all) throws IOException {
    int rows = 0;
    for (long bytes = 0;
        bytes < SparksReader.BATCH_BYTES && position + rows < batch.numRows();
        rows++) {
      for (Values values : all) {
        byte[] value = values.column().read(numbers.getLong(position + rows));
        values.bytes().add(value);
        values.depths().add(values.column().depth());
        bytes += value == null ? 0 : value.length;
      }
    }
    return rows;
  }

  private ColumnarBatch assemble(List<Values> values, int rows) {
    List<ColumnVector> vectors = vectors(wanted, batch::column, new ArrayDeque<>(values), 0, rows);
    for (int partition = source.schema().size(); partition < batch.numCols(); partition++) {
      vectors.add(Stretch.of(batch.column(partition), position, rows));
    }
    return new ColumnarBatch(vectors.toArray(ColumnVector[]::new), rows);
  }

  /** One for each field of a struct at some depth. It takes the values that it uses. */
  private List<ColumnVector> vectors(
      StructType struct,
      IntFunction<ColumnVector> sparks,
      Deque<Values> ours,
      int depth,
      int rows) {
    List<ColumnVector> vectors = new ArrayList<>();
    int next = 0;
    for (StructField field : struct.fields()) {
      if (!ours.isEmpty() && BinaryLeaves.isLeaf(field)) {
        vectors.add(Stretch.ofBytes(ours.remove().bytes()));
      } else if (!ours.isEmpty() && BinaryLeaves.isBranch(field)) {
        List<Integer> depths = ours.element().depths();
        int place = next;
        next += BinaryLeaves.isInRest(field) ? 1 : 0;
        List<ColumnVector> fields =
            vectors(
                (StructType) field.dataType(),
                child -> sparks.apply(place).getChild(child),
                ours,
                depth + 1,
                rows);
        vectors.add(
            Stretch.ofStruct(field.dataType(), fields, rows, row -> depths.get(row) <= depth));
      } else {
        vectors.add(Stretch.of(sparks.apply(next++), position, rows));
      }
    }
    return vectors;
  }
}
