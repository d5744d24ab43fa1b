package io.ocellus.spark.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ocellus.spark.files.Folder;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * The rows that an output holds. Each task leaves {@code _ocellus/rows/part-WRITE-TASK.jsonl}, with
 * a JSON array for each row: its shard or "", its key, and its files' suffixes. The task does so
 * before it publishes its shards, so a line counts only if its shard is there.
 */
record Ledger(Output output) implements Serializable {
  private static final String ROWS = Folder.WORK + "/rows";
  private static final String LAYOUT = Folder.WORK + "/layout.txt";
  private static final Pattern TASK =
      Pattern.compile("(?:.*/)?part-(\\d{3,9})-\\d{5,}(-\\d{3,}\\.tar|\\.jsonl)");
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Up to this size the keys go to every executor, which saves a shuffle of the images. */
  private static final long BROADCAST_BYTES = 128 << 20;

  private record Line(int write, String key, List<String> suffixes) {
    /** Keys must differ within one write, and files' names in the whole output. */
    Stream<Tuple2<Integer, String>> claims() {
      return Stream.concat(
          Stream.of(new Tuple2<>(write, key)),
          suffixes.stream().map(suffix -> new Tuple2<>(-1, key + suffix)));
    }
  }

  static String task(int write, int partition) {
    return String.format(Locale.ROOT, "part-%03d-%05d", write, partition);
  }

  static String line(String shard, String key, Set<String> suffixes) throws IOException {
    return JSON.writeValueAsString(Stream.concat(Stream.of(shard, key), suffixes.stream()).toList())
        + "\n";
  }

  void add(String task, String lines) throws IOException {
    output.replace(ROWS + "/" + task + ".jsonl", lines.getBytes(UTF_8));
  }

  int nextWrite() throws IOException {
    return shardsAndPages().stream().mapToInt(entry -> writeOf(entry.name())).max().orElse(-1) + 1;
  }

  /** The rows whose keys the output does not hold. */
  Dataset<Row> missing(Dataset<Row> rows, Column key) throws IOException {
    Dataset<String> keys =
        rows.sparkSession()
            .createDataset(lines(rows.sparkSession()).map(Line::key).rdd(), Encoders.STRING());
    boolean isSmall = pages().stream().mapToLong(Folder.Entry::bytes).sum() <= BROADCAST_BYTES;
    return rows.join(
        isSmall ? keys.hint("broadcast") : keys, key.equalTo(keys.col("value")), "left_anti");
  }

  /** A write that repeats a name is taken back, except for the files that it has made. */
  void requireDistinct(SparkSession spark, int write) throws IOException {
    // Each claim weighs 2 if it is this write's, and otherwise 1 however often it is made.
    List<String> repeated =
        lines(spark)
            .flatMapToPair(
                line ->
                    line.claims()
                        .map(claim -> new Tuple2<>(claim, line.write() == write ? 2 : 1))
                        .iterator())
            .reduceByKey((one, other) -> one + other == 2 ? 1 : 3)
            .filter(claim -> claim._2() == 3)
            .map(claim -> claim._1()._2())
            .take(1);
    if (!repeated.isEmpty()) {
      for (Folder.Entry entry : shardsAndPages()) {
        if (writeOf(entry.name()) == write) {
          output.folder().delete(entry.name());
        }
      }
      throw new BadName("two rows have the name '%s'".formatted(repeated.get(0)));
    }
  }

  /** The format and the members of the last write, if there was one. */
  @Nullable String layout() throws IOException {
    return output.folder().exists(LAYOUT) ? new String(output.folder().read(LAYOUT), UTF_8) : null;
  }

  void saveLayout(String layout) throws IOException {
    output.replace(LAYOUT, layout.getBytes(UTF_8));
  }

  private List<Folder.Entry> shardsAndPages() throws IOException {
    return Stream.concat(output.folder().list("").stream(), pages().stream()).toList();
  }

  private static int writeOf(String name) {
    Matcher task = TASK.matcher(name);
    return task.matches() ? Integer.parseInt(task.group(1)) : -1;
  }

  private List<Folder.Entry> pages() throws IOException {
    return output.folder().exists(ROWS)
        ? output.folder().list(ROWS).stream()
            .filter(page -> page.name().endsWith(".jsonl"))
            .toList()
        : List.of();
  }

  private JavaRDD<Line> lines(SparkSession spark) throws IOException {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    List<String> pages = pages().stream().map(Folder.Entry::name).toList();
    return context
        .parallelize(pages, Math.max(context.defaultParallelism(), pages.size() / 100))
        .flatMap(this::read);
  }

  private Iterator<Line> read(String page) throws IOException {
    Map<String, Boolean> isThere = new HashMap<>();
    List<Line> lines = new ArrayList<>();
    for (String[] cells :
        JSON.readerFor(String[].class)
            .<String[]>readValues(JSON.createParser(output.folder().read(page)))
            .readAll()) {
      if (!isThere.containsKey(cells[0])) {
        isThere.put(cells[0], output.folder().exists(cells[0]));
      }
      if (Boolean.TRUE.equals(isThere.get(cells[0]))) {
        lines.add(new Line(writeOf(page), cells[1], List.of(cells).subList(2, cells.length)));
      }
    }
    return lines.iterator();
  }
}
