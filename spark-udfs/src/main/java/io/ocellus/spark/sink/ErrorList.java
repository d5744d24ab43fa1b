package io.ocellus.spark.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ocellus.spark.commit.Output;
import io.ocellus.spark.commit.PartAttempt;
import io.ocellus.spark.files.Entry;
import io.ocellus.spark.files.Requests;
import io.ocellus.spark.files.Stamp;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** A file of {@code _errors}, with a line of JSON for each input that failed. */
public final class ErrorList {
  private static final ObjectMapper JSON = new ObjectMapper();
  static final String STAMP = "stamp";
  static final String KEY = "key";

  /** The driver reads about so many lines at most. */
  public static final int MOST_READ = 200_000;

  private final Map<Long, String> lines = new TreeMap<>();

  /** The stamps that the listed files had when they failed, by name. */
  public static Map<String, Stamp> stamps(Output output) throws IOException {
    Map<String, Stamp> failed = new HashMap<>();
    for (JsonNode line : first(output)) {
      if (line.has(STAMP)) {
        Stamp stamp = Stamp.parse(line.get(STAMP).asText());
        failed.put(stamp.name(), stamp);
      }
    }
    return failed;
  }

  /** The lines of an output's first lists. */
  public static List<JsonNode> first(Output output) throws IOException {
    List<Entry> lists = lists(output);
    List<JsonNode> lines = new ArrayList<>();
    Requests.forEach(
        output.folder(),
        lists.stream().takeWhile(list -> lines.size() < MOST_READ).iterator(),
        output.folder()::read,
        bytes -> lines.addAll(parse(bytes)));
    return lines;
  }

  /** The keys of all the rows that {@link Caller#FETCH} has listed. */
  public static JavaRDD<String> keys(JavaSparkContext context, Output output) throws IOException {
    return context
        .parallelize(lists(output).stream().map(Entry::name).toList())
        .flatMap(list -> parse(Objects.requireNonNull(output.read(list))).iterator())
        .map(line -> line.path(KEY).asText());
  }

  private static List<Entry> lists(Output output) throws IOException {
    return output.list(Output.ERRORS).stream()
        .filter(list -> list.name().endsWith(".json"))
        .sorted(Comparator.comparing(Entry::name))
        .toList();
  }

  private static List<JsonNode> parse(byte[] list) throws IOException {
    return JSON.readerFor(JsonNode.class).<JsonNode>readValues(list).readAll();
  }

  /** The lines come in the order of their rows' numbers. */
  public void add(long row, String path, Map<String, String> marks, String reason) {
    ObjectNode line = JSON.createObjectNode().put("path", path).put("reason", reason);
    marks.forEach(line::put);
    lines.put(row, line.toString());
  }

  public int size() {
    return lines.size();
  }

  void save(PartAttempt part, String name) throws IOException {
    part.saveList(file(name), lines.values());
  }

  /** For the driver. */
  public void save(Output output, String name) throws IOException {
    if (lines.isEmpty()) {
      output.folder().delete(file(name));
    } else {
      output.replace(file(name), (String.join("\n", lines.values()) + "\n").getBytes(UTF_8));
    }
  }

  private static String file(String name) {
    return Output.ERRORS + "/" + name + ".json";
  }
}
