package io.ocellus.spark.sink;

import static org.apache.spark.sql.functions.col;

import io.ocellus.spark.interop.Seqs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** The columns of {@code partitionBy}, which name a row's folder and give no file. */
final class PartitionColumns {
  private static final String VALUES = "partition";
  private static final String ARRIVAL = "arrival";

  private final List<Attribute> columns = new ArrayList<>();

  private PartitionColumns(Dataset<Row> rows, List<String> names) {
    List<Attribute> all = Seqs.list(rows.queryExecution().analyzed().output());
    for (String name : names) {
      List<Attribute> named =
          all.stream().filter(column -> column.name().equalsIgnoreCase(name)).toList();
      if (named.size() != 1 || columns.contains(named.get(0))) {
        throw new IllegalArgumentException(
            "partitionBy must name columns of %s, each once, but names %s"
                .formatted(Arrays.toString(rows.columns()), names));
      }
      Attribute column = named.get(0);
      if (Member.isNested(column.dataType()) || Member.holdsFiles(column.dataType())) {
        throw new IllegalArgumentException(
            "partitionBy takes text, numbers, booleans and dates, but '%s' is of the type %s"
                .formatted(name, column.dataType().simpleString()));
      }
      columns.add(column);
    }
  }

  /** Throws if the options name a column that cannot serve. */
  static PartitionColumns of(Dataset<Row> rows, SinkOptions options) {
    PartitionColumns partitions = new PartitionColumns(rows, options.partitionColumns());
    for (Attribute column : partitions.columns) {
      // The files of a failed task stay, and its next attempt would repeat them in other folders.
      if (options.format().isSingleFiles()
          && new Derivations(rows.queryExecution().analyzed(), false).of(column).isRandom()) {
        throw new IllegalArgumentException(
            "partitionBy of single files needs the same values in every run, but '%s' is random; use xxhash64(key) in place of rand(), or the format tar"
                .formatted(column.name()));
      }
    }
    return partitions;
  }

  List<Attribute> attributes() {
    return columns;
  }

  /** As the table spells them. */
  List<String> names() {
    return columns.stream().map(Attribute::name).toList();
  }

  /** The sink's rows, with {@link SinkRow#PARTITION} if there are any such columns. */
  Dataset<Row> select(SinkRow row, Dataset<Row> rows) {
    if (columns.isEmpty()) {
      return row.from(rows);
    }
    // Spark gives NULL and the empty text one folder.
    Column[] values =
        names().stream()
            .map(name -> rows.col(Member.quoted(name)).cast(DataTypes.StringType))
            .map(text -> functions.coalesce(text, functions.lit("")))
            .toArray(Column[]::new);
    return row.from(rows, functions.array(values).as(VALUES));
  }

  /**
   * Brings each task's rows of one folder together and keeps their order, so that one shard is open
   * at a time. The rows are encoded already, so it is files that the sort holds and spills.
   */
  Dataset<Row> grouped(Dataset<Row> selected) {
    if (columns.isEmpty()) {
      return selected;
    }
    return selected
        .withColumn(ARRIVAL, functions.monotonically_increasing_id())
        .sortWithinPartitions(col(VALUES), col(ARRIVAL));
  }
}
