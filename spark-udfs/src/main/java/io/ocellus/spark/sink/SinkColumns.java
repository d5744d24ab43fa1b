package io.ocellus.spark.sink;

import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.settings.Setting;
import io.ocellus.spark.sink.Derivations.Derivation;
import io.ocellus.spark.sql.ColumnTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * What a table's columns mean to the sink: a key, any partition columns, and a member for each
 * other column.
 */
final class SinkColumns {
  static final String KEY = "key";

  private record MemberColumn(
      Member member, Column bytes, boolean holdsFiles, Derivation derivation) {}

  private final Column key;
  private final Derivation ofKey;
  private final PartitionColumns partitions;
  private final Map<String, Derivation> ofPartitions = new LinkedHashMap<>();
  private final List<MemberColumn> others = new ArrayList<>();

  private boolean usesQuality;

  SinkColumns(Dataset<Row> rows, SinkOptions options) {
    if (Arrays.stream(rows.columns()).noneMatch(KEY::equalsIgnoreCase)
        || rows.columns().length < 2) {
      throw new IllegalArgumentException(
          "the ocellus sink takes the column 'key' and one column for each file, but the columns are %s"
              .formatted(Arrays.toString(rows.columns())));
    }
    LogicalPlan query = rows.queryExecution().analyzed();
    MemberEncoding encoding = new MemberEncoding(options.format(), options.quality());
    Derivations derivations =
        new Derivations(query, Setting.isNullOnError(rows.sparkSession().sessionState().conf()));
    this.key = rows.col(KEY).cast(DataTypes.StringType);
    this.ofKey =
        derivations.of(query.output().find(column -> column.name().equalsIgnoreCase(KEY)).get());
    this.partitions = PartitionColumns.of(rows, options);
    partitions
        .attributes()
        .forEach(column -> ofPartitions.put(column.name(), derivations.of(column)));
    for (Attribute column : Seqs.<Attribute>list(query.output())) {
      if (!column.name().equalsIgnoreCase(KEY) && !ofPartitions.containsKey(column.name())) {
        DataType type = column.dataType();
        Member member = Member.of(column.name(), type);
        Column value = rows.col(Member.quoted(column.name()));
        Column bytes = encoding.bytes(member, value, type);
        usesQuality |= ColumnTypes.isImage(type) && encoding.formatOf(member).isLossy();
        others.add(
            new MemberColumn(
                member,
                ColumnTypes.isNamedFile(type) ? unlessUnread(value, bytes) : bytes,
                Member.holdsFiles(type),
                derivations.of(column)));
      }
    }
    if (others.isEmpty()) {
      throw new IllegalArgumentException(
          "partitionBy takes %s, which leaves no column to write as a file"
              .formatted(partitions.names()));
    }
  }

  PartitionColumns partitions() {
    return partitions;
  }

  /** Whether the sink encodes any image as JPEG or WebP. */
  boolean usesQuality() {
    return usesQuality;
  }

  Column key() {
    return key;
  }

  boolean usesSourceKeys() {
    return ofKey.usesKeys();
  }

  List<Member> members() {
    return others.stream().map(MemberColumn::member).toList();
  }

  /** The sink's rows, from the table or some of its rows. */
  Dataset<Row> encoded(Dataset<Row> rows) {
    Column payload =
        functions.struct(others.stream().map(MemberColumn::bytes).toArray(Column[]::new));
    return partitions.select(SinkRow.of(key, payload), rows);
  }

  /** Of each column's expression, by its name. */
  Map<String, String> digests() {
    Map<String, String> digests = new TreeMap<>(Map.of(KEY, ofKey.digest()));
    others.forEach(column -> digests.put(column.member().column(), column.derivation().digest()));
    ofPartitions.forEach((name, derivation) -> digests.put(name, derivation.digest()));
    return digests;
  }

  /**
   * The places of the members that say whether a row has failed. A caption beside a failed image is
   * no result, so the images from {@code try_img} decide, if there are any.
   */
  List<Integer> results() {
    List<Integer> all = IntStream.range(0, others.size()).boxed().toList();
    List<Integer> tried = all.stream().filter(i -> others.get(i).derivation().isTried()).toList();
    List<Integer> images = tried.stream().filter(i -> others.get(i).holdsFiles()).toList();
    return Stream.of(images, tried).filter(some -> !some.isEmpty()).findFirst().orElse(all);
  }

  private static Column unlessUnread(Column file, Column bytes) {
    Column path = file.getField("path");
    Column refusal =
        functions.raise_error(functions.concat(path, functions.lit(": " + ColumnTypes.UNREAD)));
    return functions.when(bytes.isNull().and(path.isNotNull()), refusal).otherwise(bytes);
  }
}
