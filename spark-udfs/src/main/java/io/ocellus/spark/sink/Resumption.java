package io.ocellus.spark.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ocellus.image.Heap;
import io.ocellus.spark.commit.Ledger;
import io.ocellus.spark.commit.Write;
import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Listed;
import io.ocellus.spark.files.Names;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;

/**
 * What lets a later write of the sink add only the rows that an output lacks.
 *
 * @param terms whatever else must stay the same, in words
 * @param digests of each column's expression, by its name; empty for a stream, which hides them
 */
record Resumption(
    Write write, Format format, List<Member> members, String terms, Map<String, String> digests) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String COLUMNS = Folder.WORK + "/columns.json";
  private static final String LAYOUT = Folder.WORK + "/layout.txt";

  /** Keys of up to this size go to every executor, and save a shuffle. */
  private static final long MOST_BROADCAST_BYTES = 128 << 20;

  /** Whether a release that noted no expressions has made the last write. */
  static boolean isOlder(Write write) throws IOException {
    Folder folder = write.output().folder();
    return !write.isFresh() && folder.exists(LAYOUT) && !folder.exists(COLUMNS);
  }

  void saveLayout() throws IOException {
    write.output().replace(COLUMNS, JSON.writeValueAsBytes(digests));
    write.output().replace(LAYOUT, layout().getBytes(UTF_8));
  }

  /** Rows of another layout would mix with the first, or repeat them in another form. */
  void requireSameLayout() throws IOException {
    byte[] saved = write.output().read(LAYOUT);
    String before = saved == null ? layoutByFiles() : new String(saved, UTF_8);
    if (!before.equals(layout())) {
      throw new IllegalArgumentException(
          "resume needs the same format and columns, but they were %s and are %s"
              .formatted(before, layout()));
    }
  }

  /** Old and new results would pass for one write's. Older outputs did not note their columns. */
  void requireSameExpressions(List<Member> results) throws IOException {
    byte[] saved = write.output().read(COLUMNS);
    JsonNode before = saved == null ? JSON.createObjectNode() : JSON.readTree(saved);
    for (Map.Entry<String, String> now : digests.entrySet()) {
      if (!before.path(now.getKey()).asText(now.getValue()).equals(now.getValue())
          && (write.hasAny(line -> true) || hasFileOf(results))) {
        throw new IllegalArgumentException(
            "resume needs the same expressions, but that of '%s' has changed; use the mode 'overwrite', or another folder. A model that has no name counts as changed"
                .formatted(now.getKey()));
      }
    }
  }

  /** The encoded rows whose keys the ledger does not hold. */
  Dataset<Row> missing(Dataset<Row> rows, SinkColumns columns) throws IOException {
    Ledger ledger = write.ledger();
    JavaSparkContext context =
        JavaSparkContext.fromSparkContext(rows.sparkSession().sparkContext());
    Dataset<String> keys =
        rows.sparkSession().createDataset(ledger.keys(context).rdd(), Encoders.STRING());
    boolean isSmall =
        rows.sparkSession().sessionState().conf().autoBroadcastJoinThreshold() >= 0
            && ledger.bytes() <= Math.min(MOST_BROADCAST_BYTES, Heap.LARGEST_BROADCAST);
    if (isSmall) {
      Column isWritten = columns.key().equalTo(keys.col("value"));
      return columns.encoded(rows.join(keys.hint("broadcast"), isWritten, "left_anti"));
    }
    // Files are less to shuffle than pixels, and keep their colour profiles.
    Dataset<Row> files = columns.encoded(rows);
    return files.join(keys, files.col(SinkColumns.KEY).equalTo(keys.col("value")), "left_anti");
  }

  /** With the records gone, only shards and single files can be told apart. */
  private String layoutByFiles() throws IOException {
    for (String shard : write.files().files().map(Listed::name).filter(Ledger::isShard).toList()) {
      if (!write.ledger().isForeign(shard)) {
        return format == Format.TAR ? layout() : "shards";
      }
    }
    return format == Format.TAR && hasFileOf(members) ? "single files" : layout();
  }

  /** A task that fails may have published single files, which no page lists. */
  private boolean hasFileOf(List<Member> some) throws IOException {
    return write.files().files().anyMatch(file -> isOf(some, file));
  }

  private static boolean isOf(List<Member> members, Listed file) {
    String name = Names.text(file.name());
    return IntStream.range(0, name.length())
        .filter(at -> name.charAt(at) == '.')
        .anyMatch(dot -> members.stream().anyMatch(member -> member.gives(name.substring(dot))));
  }

  private String layout() {
    return format + " " + members.stream().map(Member::name).toList() + terms;
  }
}
