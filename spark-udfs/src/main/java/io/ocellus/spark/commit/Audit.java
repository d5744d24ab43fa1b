package io.ocellus.spark.commit;

import io.ocellus.spark.files.Entry;
import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Listed;
import io.ocellus.spark.files.Listing;
import io.ocellus.spark.files.Names;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Checks of a ledger. They run as Spark jobs, so the driver never holds the names. */
public record Audit(Ledger ledger) implements Serializable {
  /** Tells the rows of a shard of the sink that no page lists. */
  public interface ShardReader extends Serializable {
    List<LedgerLine> rows(Listed shard) throws IOException;
  }

  /** Which rows must not share a name. */
  public interface Scope extends Predicate<LedgerLine>, Serializable {}

  private static final long FILES_PER_TASK = 100_000;

  /** Of a ledger whose names' hashes the driver may hold. */
  private static final long MOST_HASHED_BYTES = 16 << 20;

  private static final String PRESENT = "present";

  /** How often a name is taken: by other writes however often, once by this one, or too often. */
  private static final int BY_OTHERS = 1;

  private static final int BY_THIS = 2;
  private static final int REPEATED = 3;

  /**
   * Makes the ledger say what the files do. A row with a missing file loses its line, and its page
   * the receipt. A shard that no page lists is deleted if its write has failed, and otherwise gets
   * a page if there is a reader for it.
   */
  void repair(JavaSparkContext context, Listing files, @Nullable ShardReader reader)
      throws IOException {
    JavaRDD<String> pages = Ledger.names(context, ledger.pages());
    JavaPairRDD<String, String> pagesByFile =
        pages.flatMapToPair(
            page ->
                ledger.read(page).lines().stream()
                    .flatMap(LedgerLine::files)
                    .distinct()
                    .map(file -> new Tuple2<>(file, page))
                    .iterator());
    JavaPairRDD<String, String> present =
        files
            .rdd(context.sc())
            .filter(file -> file.entry().problem() == null)
            .mapToPair(file -> new Tuple2<>(Names.text(file.name()), PRESENT));
    Set<Integer> failed = ledger.unfinished();
    // Only strings are shuffled and spilled, so that no class need be known to Kryo.
    pagesByFile
        .union(present)
        .reduceByKey(
            (one, other) -> one + " " + other,
            (int) Math.max(pages.getNumPartitions(), files.size() / FILES_PER_TASK))
        .flatMapToPair(file -> faults(file._1(), List.of(file._2().split(" ", -1))))
        .partitionBy(new HashPartitioner(pages.getNumPartitions()))
        .foreachPartition(faults -> mend(faults, failed, reader));
  }

  /**
   * Keys must differ within one write, and names in the whole output. A write that repeats one is
   * taken back, except for the rows' own files.
   */
  public void requireDistinct(JavaSparkContext context, int write, Scope scope) throws IOException {
    List<Entry> pages = ledger.pages();
    if (pages.stream().mapToLong(Entry::bytes).sum() <= MOST_HASHED_BYTES
        && hashesDiffer(context, pages, write, scope)) {
      return;
    }
    List<String> repeated =
        Ledger.names(context, pages)
            .flatMapToPair(page -> uses(page, write, scope).iterator())
            .reduceByKey((one, other) -> one + other == 2 * BY_OTHERS ? BY_OTHERS : REPEATED)
            .filter(name -> name._2() == REPEATED)
            .map(name -> name._1().substring(1))
            .repartition(1)
            .take(1);
    if (!repeated.isEmpty()) {
      takeBack(write, pages);
      throw BadName.repeated(repeated.get(0));
    }
  }

  /** Settles the usual case with no shuffle. */
  private boolean hashesDiffer(
      JavaSparkContext context, List<Entry> pages, int write, Scope scope) {
    long[] hashes =
        Ledger.names(context, pages)
            .map(page -> uses(page, write, scope).mapToLong(use -> hash(use._1())).toArray())
            .collect()
            .stream()
            .flatMapToLong(Arrays::stream)
            .toArray();
    Arrays.parallelSort(hashes);
    return IntStream.range(1, hashes.length).allMatch(i -> hashes[i - 1] != hashes[i]);
  }

  private static long hash(String name) {
    return XXH64.hashUTF8String(UTF8String.fromString(name), 0);
  }

  /** Gives a page with a file that it lacks, or a shard with nothing. */
  private static Iterator<Tuple2<String, String>> faults(String file, List<String> witnesses) {
    if (!witnesses.contains(PRESENT)) {
      return witnesses.stream().map(page -> new Tuple2<>(page, file)).iterator();
    }
    return witnesses.size() == 1 && Ledger.isShard(Names.of(file))
        ? List.of(new Tuple2<>(Names.of(file), "")).iterator()
        : Collections.emptyIterator();
  }

  private void mend(
      Iterator<Tuple2<String, String>> faults, Set<Integer> failed, @Nullable ShardReader reader)
      throws IOException {
    Map<String, Set<String>> lacks = new HashMap<>();
    faults.forEachRemaining(
        fault -> lacks.computeIfAbsent(fault._1(), name -> new HashSet<>()).add(fault._2()));
    for (Map.Entry<String, Set<String>> fault : lacks.entrySet()) {
      String name = fault.getKey();
      if (!name.endsWith(".tar")) {
        ledger.replace(
            name,
            ledger.read(name).lines().stream()
                .filter(line -> line.files().noneMatch(fault.getValue()::contains))
                .toList());
      } else if (!ledger.isForeign(name)) {
        settleUnlisted(name, failed, reader);
      }
    }
  }

  private void settleUnlisted(String name, Set<Integer> failed, @Nullable ShardReader reader)
      throws IOException {
    Folder folder = ledger.output().folder();
    if (failed.contains(Ledger.writeOf(name))) {
      folder.delete(name);
    } else if (reader != null) {
      Entry shard = folder.find(name);
      // No two of the sink's shards have the same last name.
      ledger.replace(
          Ledger.page(name.substring(name.lastIndexOf('/') + 1, name.length() - ".tar".length())),
          shard == null ? List.of() : reader.rows(new Listed(folder, shard)));
    }
  }

  /** The first letter keeps keys and names apart. */
  private Stream<Tuple2<String, Integer>> uses(String page, int write, Scope scope)
      throws IOException {
    boolean isThis = Ledger.writeOf(page) == write;
    return ledger.read(page).lines().stream()
        .filter(scope)
        .flatMap(
            line ->
                Stream.concat(
                    isThis ? Stream.of("k" + line.key()) : Stream.empty(),
                    line.names().map(name -> "n" + name)))
        .map(name -> new Tuple2<>(name, isThis ? BY_THIS : BY_OTHERS));
  }

  void takeBack(int write, List<Entry> pages) throws IOException {
    for (String shard : ledger.shards()) {
      if (Ledger.writeOf(shard) == write && !ledger.isForeign(shard)) {
        ledger.output().folder().delete(shard);
      }
    }
    for (Entry page : pages) {
      if (Ledger.writeOf(page.name()) == write) {
        ledger.output().folder().delete(page.name());
      }
    }
  }
}
