package io.ocellus.jobs;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import io.ocellus.jobs.command.Refusal;
import io.ocellus.spark.ImageFunctions;
import io.ocellus.spark.commit.Totals;
import io.ocellus.spark.files.Passwords;
import io.ocellus.spark.settings.Setting;
import io.ocellus.spark.sink.Format;
import io.ocellus.spark.sink.Member;
import io.ocellus.spark.web.Link;
import io.ocellus.spark.web.WebOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "fetch",
    description = "Download a list of URLs into shards of jpg, txt and json files.")
final class FetchCommand extends JobCommand {
  private static final String CAPTION = "caption";
  private static final String ROW = "ocellus row";
  private static final String NUMBER = "ocellus number";
  private static final String PLACE = "ocellus place";

  @Parameters(
      index = "0",
      paramLabel = "LIST",
      description = "Parquet, CSV, TSV, JSON Lines or plain text: one file, a folder or a glob.")
  String list;

  @Option(names = "--url-column", defaultValue = "url", description = "The column of URLs.")
  private String urlColumn;

  @Option(
      names = "--caption-column",
      description = "The column for the txt files. Default: caption, if there is one.")
  private @Nullable String captionColumn;

  @Option(names = "--size", description = "Shrink each image until no side is longer than this.")
  private @Nullable Integer size;

  @Option(
      names = "--allow",
      paramLabel = "HOSTS",
      description = "Names, addresses or ranges that may be reached though they are not public.")
  private List<String> allowed = new ArrayList<>();

  @Override
  Totals run(SparkSession spark, Report report) throws IOException {
    if (size != null && size < 1) {
      throw new Refusal("--size is %d, but must be 1 or more".formatted(size));
    }
    String allow = Setting.HTTP_ALLOW.key();
    if (!allowed.isEmpty()) {
      spark.conf().set(allow, String.join(",", allowed) + "," + spark.conf().get(allow, ""));
    }
    try {
      WebOptions.of(spark.sessionState().conf());
    } catch (IllegalArgumentException e) {
      throw new Refusal(String.valueOf(e.getMessage()));
    }
    return new FetchJob(this, spark, report).run();
  }

  /** The list's rows, each with its number as its key. */
  Dataset<Row> keyed(SparkSession spark, TableInput files) throws IOException {
    Dataset<Row> table = files.load(spark, urlColumn);
    List<String> names =
        Arrays.stream(table.columns()).filter(name -> !name.equals("_metadata")).toList();
    requireColumn(names, urlColumn, "--url-column");
    if (captionColumn != null) {
      requireColumn(names, captionColumn, "--caption-column");
    }
    Dataset<Row> rows =
        table.select(
            functions
                .struct(names.stream().map(name -> col(Member.quoted(name))).toArray(Column[]::new))
                .as(ROW),
            functions.struct(TableInput.place()).as(PLACE));
    if (!(rows.select(col(ROW).getField(urlColumn)).schema().fields()[0].dataType()
        instanceof StringType)) {
      throw new Refusal("the column '%s' must hold strings".formatted(urlColumn));
    }
    Column number = col(NUMBER).cast("string");
    return ListTable.numbered(rows, NUMBER, col(PLACE))
        .select(
            functions
                .when(functions.length(number).lt(9), functions.lpad(number, 9, "0"))
                .otherwise(number)
                .as(Input.KEY),
            col(ROW));
  }

  /** What becomes of some of those rows. */
  ResultQuery query(Dataset<Row> keyed) {
    Column url = col(ROW).getField(urlColumn);
    Column none = lit(null).cast("string");
    ResultQuery query =
        new ResultQuery(
            keyed.select(
                col("*"),
                functions
                    .coalesce(functions.regexp_replace(url, Link.CREDENTIALS, "$1"), lit(""))
                    .as(Input.PATH),
                none.as(Input.NAME),
                none.as(Input.STAMP),
                functions.when(url.isNull(), "bad url: the row has none").as(Input.ERROR),
                lit(false).as(Input.SKIPPED)),
            Format.TAR,
            quality());
    List<String> names = List.of(((StructType) query.typeOf(col(ROW))).fieldNames());
    String captions = Objects.requireNonNullElse(captionColumn, CAPTION);
    Column file = ImageFunctions.img_fetch(url);
    Column original = ImageFunctions.img_decode(file, "srgb");
    Column image = size == null ? original : ImageFunctions.img_fit(original, size, size);
    Map<String, Column> facts = new LinkedHashMap<>(Map.of("url", col(Input.PATH)));
    query.define("jpg", ImageFunctions.img_encode(image, "jpeg", quality()));
    query.addFile("jpg", col("jpg"));
    if (names.stream().anyMatch(captions::equalsIgnoreCase)) {
      Column caption = col(ROW).getField(captions);
      facts.put(CAPTION, caption);
      Column text = Member.isNested(query.typeOf(caption)) ? json(caption) : caption.cast("string");
      query.addFile("txt", functions.when(caption.isNull(), "").otherwise(withoutPasswords(text)));
    }
    facts.put("key", col(Input.KEY));
    facts.put("status", lit("success"));
    facts.put("error_message", none);
    facts.put("width", image.getField("width"));
    facts.put("height", image.getField("height"));
    facts.put("original_width", original.getField("width"));
    facts.put("original_height", original.getField("height"));
    facts.put("sha256", functions.sha2(file, 256));
    for (String name : names) {
      if (!name.equalsIgnoreCase(urlColumn) && !name.equalsIgnoreCase(captions)) {
        String free = name;
        while (facts.keySet().stream().anyMatch(free::equalsIgnoreCase)) {
          free = "list_" + free;
        }
        facts.put(free, col(ROW).getField(name));
      }
    }
    Column[] fields =
        facts.entrySet().stream()
            .map(fact -> fact.getValue().as(fact.getKey()))
            .toArray(Column[]::new);
    query.define("json", withoutPasswords(json(functions.struct(fields))));
    query.addFile("json", col("json"));
    return query;
  }

  private static Column json(Column value) {
    return functions.to_json(value, Map.of("ignoreNullFields", "false"));
  }

  /** The list's other columns may hold URLs too, also in an array or a struct. */
  private static Column withoutPasswords(Column text) {
    return functions.regexp_replace(text, Passwords.IN_TEXT, "$1");
  }

  private static void requireColumn(List<String> names, String name, String option) {
    if (names.stream().noneMatch(name::equalsIgnoreCase)) {
      throw new Refusal(
          "the list has no column '%s'; %s takes one of %s".formatted(name, option, names));
    }
  }
}
