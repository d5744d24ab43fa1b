package io.ocellus.jobs;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;

import io.ocellus.jobs.command.Refusal;
import io.ocellus.jobs.command.SessionOptions;
import io.ocellus.spark.commit.Output;
import io.ocellus.spark.duplicates.Grouping;
import io.ocellus.spark.duplicates.Likeness;
import io.ocellus.spark.files.Folder;
import io.ocellus.spark.sink.Member;
import io.ocellus.spark.source.SourceOption;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "duplicates",
    description =
        "Find groups of near-duplicates. Writes a table, and a page of the largest groups.")
final class DuplicatesCommand implements Callable<Integer> {
  private static final String TABLE = "groups";
  private static final String VALUE = "ocellus value";
  private static final String PAGE = "index.html";

  /** With what Spark writes into the table. */
  private static final String OWN_FILES =
      "groups|index\\.html|_ocellus|groups/(\\.?part-.*\\.parquet(\\.crc)?|[._].*)";

  @Parameters(
      index = "0",
      paramLabel = "INPUT",
      description = "A folder of images or tar shards, a Parquet table, a glob, or braces.")
  private String input;

  @Parameters(index = "1", paramLabel = "OUTPUT", description = "The folder to make.")
  private String output;

  @Option(
      names = "--column",
      description = "A table's column of images, paths, hashes or embeddings. Default: content.")
  private @Nullable String column;

  @Option(
      names = "--key",
      defaultValue = Input.KEY,
      description = "The column that has a different value in each row.")
  private String key;

  @Option(
      names = "--distance",
      description =
          "The most bits in which copies differ. Default: 31, or 3 for hashes of 64 bits.")
  private @Nullable Integer distance;

  @Option(
      names = "--similarity",
      description = "The least cosine between the embeddings of copies. Default: 0.95.")
  private @Nullable Double similarity;

  @Option(
      names = "--prefer",
      description =
          "SQL, such as length(content). A group keeps the row where it is greatest. Default: the least key.")
  private @Nullable String prefer;

  @Option(names = "--overwrite", description = "Replace the table and the page in OUTPUT.")
  private boolean overwrite;

  @Mixin private Limit limit;
  @Mixin private SessionOptions session;
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws IOException {
    limit.check();
    SparkSession spark = session.open();
    Output to = output(spark.sessionState().newHadoopConf());
    Dataset<Row> rows = read(spark);
    Column value = col(VALUE);
    // A device that is missing is refused before any work.
    SessionOptions.devicesOfExecutors(spark);
    Likeness likeness;
    Grouping groups;
    try {
      likeness = Likeness.of(rows.select(value), distance, similarity);
      groups = Grouping.of(rows, key, value, prefer == null ? lit(0) : expr(prefer), likeness);
    } catch (IllegalArgumentException e) {
      throw new Refusal(String.valueOf(e.getMessage()));
    }
    Column isCompared = col(Grouping.COMPARED);
    Row counts =
        groups
            .rows()
            .agg(count("*"), count_if(col(Grouping.KEEP).and(isCompared)), count_if(isCompared))
            .first();
    long compared = counts.getLong(2);
    String summary =
        String.format(
                Locale.ROOT,
                "%,d to keep + %,d copies + %,d that could not be read = %,d rows",
                counts.getLong(1),
                compared - counts.getLong(1),
                counts.getLong(0) - compared,
                counts.getLong(0))
            + limit.notice().map(". "::concat).orElse("");
    GroupsPage page = GroupsPage.of(groups);
    String html =
        (likeness.isOfPictures()
                ? page.withPictures(rows.withColumn(Input.CONTENT, value), key)
                : page)
            .html(summary);
    to.prepare();
    groups.rows().write().mode("overwrite").parquet(to.folder().describe(TABLE));
    to.replace(PAGE, html.getBytes(StandardCharsets.UTF_8));
    to.folder().delete(Folder.WORK);
    spec.commandLine()
        .getOut()
        .printf("%s%nThe largest groups are shown in %s%n", summary, to.folder().describe(PAGE));
    return compared == 0 ? 1 : 0;
  }

  private Output output(Configuration conf) throws IOException {
    Folder folder = Folder.at(output, conf);
    if (folder.holds(Folder.ofInput(input, conf))) {
      throw new Refusal("the output %s is or contains the input %s".formatted(output, input));
    }
    Output to = new Output(folder);
    if (folder.exists("") && !overwrite) {
      throw new Refusal("the output %s exists; --overwrite replaces it".formatted(output));
    }
    boolean holdsMore =
        Stream.concat(to.list("").stream(), to.list(TABLE).stream())
            .anyMatch(entry -> !entry.name().matches(OWN_FILES));
    if (holdsMore) {
      throw new Refusal(
          "the output %s holds files that duplicates did not write".formatted(output));
    }
    return to;
  }

  private Dataset<Row> read(SparkSession spark) throws IOException {
    // A manifest's rows are dealt out by this number.
    spark.conf().set("spark.sql.files.minPartitionNum", spark.sparkContext().defaultParallelism());
    Input files =
        Input.read(spark, input, Map.of(SourceOption.EXCLUDE.key(), output), column, limit);
    TableInput table = files.table();
    if (table != null) {
      table.requireWhole();
    }
    boolean hasPaths = files.rows().schema().apply(Input.CONTENT).dataType() instanceof StringType;
    Dataset<Row> rows =
        (hasPaths ? files.asManifest(column) : files)
            .rows()
            .where(col(Input.SKIPPED).equalTo(false))
            .withColumn(VALUE, col(Input.CONTENT));
    if (table == null || table.isList()) {
      return rows;
    }
    // A table that has keys keeps their type, and its own column `content`.
    String chosen = Objects.requireNonNullElse(column, Input.CONTENT);
    Dataset<Row> stored = table.load(spark, chosen);
    if (!has(stored, key)) {
      return rows;
    }
    if (!hasPaths && has(stored, chosen)) {
      return stored.withColumn(VALUE, col(Member.quoted(chosen)));
    }
    // An input's keys are text, in which 10 is less than 9.
    String name = Member.quoted(key);
    return stored.select(name).schema().fields()[0].dataType() instanceof NumericType type
        ? rows.withColumn(key, expr("try_cast(%s AS %s)".formatted(name, type.sql())))
        : rows;
  }

  private static boolean has(Dataset<Row> table, String column) {
    return Arrays.stream(table.columns()).anyMatch(column::equalsIgnoreCase);
  }
}
