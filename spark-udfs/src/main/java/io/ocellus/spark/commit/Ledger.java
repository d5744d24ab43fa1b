package io.ocellus.spark.commit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ocellus.spark.files.Entry;
import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Listed;
import io.ocellus.spark.files.Names;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * The rows that an output holds. Each part leaves the page {@code
 * _ocellus/rows/part-WRITE-PART.jsonl}, with a JSON array for each {@link LedgerLine} and then its
 * {@link Receipt}, which the first format lacks.
 */
public record Ledger(Output output) implements Serializable {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final String ROWS = Folder.WORK + "/rows";

  /** A page, or one of the sink's shards, which may lie in folders {@code column=value}. */
  private static final Pattern OF_A_PART =
      Pattern.compile(
          "(?:_ocellus/rows/|(?:[^/=]+=[^/]+/)*)part-(\\d{3,9})-(\\d{5,9})(-\\d{3,}\\.tar|(-\\d+)?\\.jsonl)");

  /** Stands among the pages until a write of the sink has succeeded. */
  private static final Pattern BEGUN = Pattern.compile(ROWS + "/write-(\\d{1,9})\\.begun");

  /** Of pages, for one task to read or to group. */
  private static final long BYTES_PER_TASK = 4 << 20;

  private static final int PAGES_PER_TASK = 100;

  record Page(List<LedgerLine> lines, @Nullable Receipt receipt) {}

  /** The start of the names of a part's page, and of the sink's shards. */
  public static String part(int write, int index) {
    return String.format(Locale.ROOT, "part-%03d-%05d", write, index);
  }

  static String page(String part) {
    return ROWS + "/" + part + ".jsonl";
  }

  /** -1 for any other name than a page's or a shard's of the sink. */
  static int writeOf(String name) {
    Matcher part = OF_A_PART.matcher(Names.text(name));
    return part.matches() ? Integer.parseInt(part.group(1)) : -1;
  }

  public static boolean isShard(String name) {
    return name.endsWith(".tar") && writeOf(name) >= 0;
  }

  static void append(OutputStream page, LedgerLine line) throws IOException {
    List<Object> cells = new ArrayList<>(List.of(line.container(), line.key()));
    cells.addAll(line.suffixes());
    if (line.isEscaped()) {
      cells.add(true);
    }
    appendJson(page, cells);
  }

  /** The start of a page's name, up to its work folder; null for any other file. */
  public static @Nullable String folderOfPage(String name) {
    int start = name.lastIndexOf(ROWS + "/part-");
    boolean isPage =
        start >= 0 && (start == 0 || name.charAt(start - 1) == '/') && name.endsWith(".jsonl");
    // A staged overwrite's rows are not yet the output's.
    return isPage && name.indexOf(Folder.WORK + "/") == start ? name.substring(0, start) : null;
  }

  public static List<LedgerLine> lines(byte[] page) throws IOException {
    return parse(page).lines();
  }

  static void appendJson(OutputStream page, Object value) throws IOException {
    page.write(JSON.writeValueAsBytes(value));
    page.write('\n');
  }

  /** Gives a write of the sink a number that no other has had. */
  public int begin() throws IOException {
    IntStream named =
        Stream.concat(shards().stream(), pages().stream().map(Entry::name))
            .mapToInt(Ledger::writeOf);
    int write =
        IntStream.concat(named, unfinished().stream().mapToInt(each -> each)).max().orElse(-1) + 1;
    output.replace(begun(write), new byte[0]);
    return write;
  }

  /** From now on, all the write's shards are results, even if their pages are lost. */
  public void end(int write) throws IOException {
    output.folder().delete(begun(write));
  }

  /** The names of the files that look like the sink's shards, whether or not a page lists them. */
  List<String> shards() throws IOException {
    List<String> names;
    try (Stream<Entry> top = output.folder().list("")) {
      names =
          top.filter(
                  entry ->
                      entry.isFolder()
                          ? Names.text(entry.name()).contains("=")
                          : isShard(entry.name()))
              .map(Entry::name)
              .toList();
    }
    // Only an output with partitions pays for a whole listing.
    return names.stream().allMatch(Ledger::isShard)
        ? names
        : output.files().files().map(Listed::name).filter(Ledger::isShard).toList();
  }

  /** Whether a file lies in another output inside this one, whose shards have the same names. */
  public boolean isForeign(String name) throws IOException {
    for (int end = name.indexOf('/'); end >= 0; end = name.indexOf('/', end + 1)) {
      String folder = name.substring(0, end + 1);
      if (output.folder().exists(folder + Folder.WORK)
          || output.folder().exists(folder + Output.SUCCESS)) {
        return true;
      }
    }
    return false;
  }

  Set<Integer> unfinished() throws IOException {
    return output.list(ROWS).stream()
        .map(entry -> BEGUN.matcher(entry.name()))
        .filter(Matcher::matches)
        .map(mark -> Integer.valueOf(mark.group(1)))
        .collect(Collectors.toSet());
  }

  private static String begun(int write) {
    return ROWS + "/write-" + write + ".begun";
  }

  public long bytes() throws IOException {
    return pages().stream().mapToLong(Entry::bytes).sum();
  }

  public JavaRDD<String> keys(JavaSparkContext context) throws IOException {
    return names(context, pages())
        .flatMap(page -> read(page).lines().stream().flatMap(LedgerLine::rowKeys).iterator());
  }

  boolean hasAny(JavaSparkContext context, Audit.Scope scope) throws IOException {
    List<Entry> pages = pages();
    return !pages.isEmpty()
        && names(context, pages).filter(page -> read(page).lines().stream().anyMatch(scope)).count()
            > 0;
  }

  Map<Integer, Receipt> receipts(JavaSparkContext context, int write) throws IOException {
    Map<Integer, Receipt> receipts = new TreeMap<>();
    List<Entry> pages = pages().stream().filter(page -> writeOf(page.name()) == write).toList();
    for (Tuple2<String, String> page :
        names(context, pages)
            .map(name -> new Tuple2<>(name, JSON.writeValueAsString(read(name).receipt())))
            .collect()) {
      Matcher part = OF_A_PART.matcher(page._1());
      Receipt receipt = JSON.readValue(page._2(), Receipt.class);
      if (receipt != null && part.matches()) {
        receipts.put(Integer.valueOf(part.group(2)), receipt);
      }
    }
    return receipts;
  }

  /** Makes a part count as not done. */
  public void forget(int write, int index) throws IOException {
    output.folder().delete(page(part(write, index)));
  }

  List<Entry> pages() throws IOException {
    return output.list(ROWS).stream().filter(page -> page.name().endsWith(".jsonl")).toList();
  }

  /** With enough partitions for a shuffle of the pages' lines. */
  static JavaRDD<String> names(JavaSparkContext context, List<Entry> pages) {
    long bytes = pages.stream().mapToLong(Entry::bytes).sum();
    long tasks = Math.max(bytes / BYTES_PER_TASK, pages.size() / PAGES_PER_TASK);
    return context.parallelize(
        pages.stream().map(Entry::name).toList(),
        (int) Math.max(tasks, Math.min(pages.size() + 1, context.defaultParallelism())));
  }

  Page read(String page) throws IOException {
    byte[] bytes = output.read(page);
    if (bytes == null) {
      throw new FileNotFoundException(output.folder().describe(page) + " has been deleted");
    }
    return parse(bytes);
  }

  private static Page parse(byte[] bytes) throws IOException {
    List<LedgerLine> lines = new ArrayList<>();
    Receipt receipt = null;
    MappingIterator<JsonNode> values =
        JSON.readerFor(JsonNode.class).readValues(JSON.createParser(bytes));
    while (values.hasNextValue()) {
      JsonNode value = values.nextValue();
      if (value.isArray()) {
        List<String> cells = new ArrayList<>();
        value.forEach(cell -> cells.add(cell.asText()));
        boolean isEscaped = value.get(cells.size() - 1).isBoolean();
        List<String> suffixes = cells.subList(2, cells.size() - (isEscaped ? 1 : 0));
        lines.add(new LedgerLine(cells.get(0), cells.get(1), suffixes, isEscaped));
      } else {
        receipt = JSON.treeToValue(value, Receipt.class);
      }
    }
    return new Page(lines, receipt);
  }

  /** With no receipt, since these are not all of a part's rows. */
  void replace(String page, List<LedgerLine> lines) throws IOException {
    try (Draft draft = new Draft(output.folder(), page)) {
      try (OutputStream out = draft.stream()) {
        for (LedgerLine line : lines) {
          append(out, line);
        }
      }
      draft.publish();
    }
  }
}
