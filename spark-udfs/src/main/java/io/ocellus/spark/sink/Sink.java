package io.ocellus.spark.sink;

import io.ocellus.spark.Ocellus;
import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Names;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** One write of a table of keys and members. */
public final class Sink {
  private static final String KEY = "key";

  private final Dataset<Row> rows;
  private final SparkSession spark;
  private final Output output;
  private final Format format;
  private final ShardSize shardSize;
  private final boolean resumes;

  private record Task(
      Output output, Format format, ShardSize shardSize, List<Member> members, int write)
      implements Serializable {
    void run(Iterator<InternalRow> rows) throws IOException {
      String name = Ledger.task(write, TaskContext.getPartitionId());
      StringBuilder lines = new StringBuilder();
      try (SampleWriter writer =
          format == Format.TAR
              ? new ShardWriter(output, name, shardSize)
              : SampleWriter.ofFiles(output)) {
        while (rows.hasNext()) {
          InternalRow row = rows.next();
          if (row.isNullAt(0)) {
            throw new BadName("a row's key is NULL");
          }
          String key = row.getUTF8String(0).toString();
          Map<String, byte[]> files = Member.files(members, row, 1);
          if (!files.isEmpty()) {
            if (writer instanceof ShardWriter tar && tar.wouldJoinAnother(Names.of(key))) {
              throw new BadName(
                  "WebDataset cuts a key at its first dot, so '%s' would join another row; replace the dots"
                      .formatted(key));
            }
            writer.write(Names.of(key), files);
            lines.append(
                Ledger.line(
                    writer instanceof ShardWriter tar ? tar.currentShard() : "",
                    key,
                    files.keySet()));
          }
        }
        Output.claimPartition();
        new Ledger(output).add(name, lines.toString());
        writer.commit();
      }
    }
  }

  public Sink(Dataset<Row> rows, CaseInsensitiveStringMap options) throws IOException {
    this.rows = rows;
    this.spark = rows.sparkSession();
    this.output =
        new Output(
            Folder.at(options.getOrDefault("path", ""), Folder.configuration(spark, options)));
    this.format = format(options.getOrDefault("format", "png"));
    this.shardSize =
        options.containsKey("shardSize")
            ? ShardSize.parse(options.get("shardSize"))
            : ShardSize.DEFAULT;
    this.resumes = options.getBoolean("resume", false);
    if (options.containsKey("__partition_columns")) {
      throw new IllegalArgumentException(
          "the ocellus sink takes no partitionBy; put the folder into the key");
    }
  }

  public void write(SaveMode mode) throws IOException {
    Ocellus.register(spark);
    if (Arrays.stream(rows.columns()).noneMatch(KEY::equalsIgnoreCase)
        || rows.columns().length < 2) {
      throw new IllegalArgumentException(
          "the ocellus sink takes the column 'key' and one column for each file, but the columns are %s"
              .formatted(Arrays.toString(rows.columns())));
    }
    Column key = rows.col(KEY).cast(DataTypes.StringType);
    List<Member> members = new ArrayList<>();
    List<Column> columns = new ArrayList<>(List.of(key));
    for (StructField field : rows.schema().fields()) {
      if (!field.name().equalsIgnoreCase(KEY)) {
        Member member = Member.of(field.name(), field.dataType());
        members.add(member);
        columns.add(member.bytes(rows.col(Member.quoted(field.name())), field.dataType(), format));
      }
    }
    if (!makeWay(mode)) {
      return;
    }
    Ledger ledger = new Ledger(output);
    String layout = format + " " + members.stream().map(Member::name).toList();
    if (resumes) {
      requireResumable(ledger, layout, key);
    }
    output.begin();
    ledger.saveLayout(layout);
    Dataset<Row> files =
        (resumes ? ledger.missing(rows, key) : rows).select(columns.toArray(Column[]::new));
    Task task = new Task(output, format, shardSize, members, ledger.nextWrite());
    SQLExecution.withNewExecutionId(
        files.queryExecution(),
        scala.Option.apply("save"),
        () -> {
          files.queryExecution().toRdd().toJavaRDD().foreachPartition(task::run);
          return files;
        });
    ledger.requireDistinct(spark, task.write());
    output.finish(new byte[0]);
  }

  private static Format format(String word) {
    return Arrays.stream(Format.values())
        .filter(format -> format != Format.PARQUET && format.name().equalsIgnoreCase(word))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "format is '%s', but must be png, png1, jpeg, tiff or tar".formatted(word)));
  }

  /** Says whether to write. */
  private boolean makeWay(SaveMode mode) throws IOException {
    Folder folder = output.folder();
    if (resumes && mode == SaveMode.Overwrite) {
      throw new IllegalArgumentException("resume keeps what the mode 'overwrite' would delete");
    }
    if (!folder.exists("") || resumes || mode == SaveMode.Append) {
      return true;
    }
    if (mode == SaveMode.ErrorIfExists) {
      throw new IOException(
          "%s exists; use the mode 'overwrite' or 'append', or the option resume"
              .formatted(folder.describe("")));
    }
    if (mode == SaveMode.Overwrite) {
      if (Inputs.anyInside(rows, folder)) {
        throw new IOException(
            "%s cannot be overwritten, since the query reads it".formatted(folder.describe("")));
      }
      output.clear();
    }
    return mode == SaveMode.Overwrite;
  }

  /** The anti-join would hide a repeated key, and another layout would mix with the first. */
  private void requireResumable(Ledger ledger, String layout, Column key) throws IOException {
    String before = ledger.layout();
    if (before != null && !before.equals(layout)) {
      throw new IllegalArgumentException(
          "resume needs the same format and columns, but they were %s and are %s"
              .formatted(before, layout));
    }
    BadName.requireDistinct(rows, key);
  }
}
