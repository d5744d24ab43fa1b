package io.ocellus.spark.files;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;

/** All the files at some locations, in the order of their names. A long one lies on disk. */
public final class Listing {
  /** A table that reads a listing. */
  public interface Holder {
    Listing listing();

    /** Words for what its samples' keys start with beside their own; empty if nothing. */
    String keyPrefix(SparkSession spark);
  }

  private static final int PAGES_PER_TASK = 16;

  private final List<Page> pages;
  private final boolean isBySample;

  private Listing(List<Page> pages, boolean isBySample) {
    this.pages = pages;
    this.isBySample = isBySample;
  }

  public static Listing of(List<String> locations, Configuration conf, Search search)
      throws IOException {
    Spool spool = new Spool();
    List<Page> pages = new ArrayList<>();
    for (String location : locations) {
      pages.addAll(search.find(location, conf, spool));
    }
    return new Listing(pages, false);
  }

  /**
   * Of a folder that exists.
   *
   * @param closed the canonical names of folders to leave out
   */
  public static Listing of(Folder folder, Set<String> closed) throws IOException {
    Search search = new Search(closed, /* isDeep= */ true, /* isPatient= */ false);
    return new Listing(search.walk(folder, List.of(), new Spool()), false);
  }

  public static Listing of(List<Listed> files) throws IOException {
    return new Listing(sort(files.stream(), Sorter::byName), false);
  }

  /** The same files, with those of a sample together: by name, a.k.png parts a.jpg from a.txt. */
  public Listing bySample() throws IOException {
    return new Listing(sort(files(), root -> Sorter.bySample(root).withoutRepeats()), true);
  }

  public Listing where(Predicate<Listed> isWanted) throws IOException {
    Spool spool = new Spool();
    List<Page> kept = new ArrayList<>();
    for (Page page : pages) {
      List<Listed> files = page.files().stream().filter(isWanted).toList();
      if (!files.isEmpty()) {
        kept.add(Page.of(files.get(0).root(), files.stream().map(Listed::entry).toList(), spool));
      }
    }
    return new Listing(kept, isBySample);
  }

  public long size() {
    return pages.stream().mapToLong(Page::size).sum();
  }

  public Stream<Listed> files() {
    return pages.stream().flatMap(page -> page.files().stream());
  }

  public JavaRDD<Listed> rdd(SparkContext context) {
    List<SharesRdd.Share> shares = new ArrayList<>();
    for (int i = 0; i < pages.size(); i += PAGES_PER_TASK) {
      List<Page> some = List.copyOf(pages.subList(i, Math.min(i + PAGES_PER_TASK, pages.size())));
      shares.add(() -> some.stream().flatMap(page -> page.files().stream()));
    }
    return new SharesRdd(context, shares).toJavaRDD();
  }

  /**
   * Files packed by their bytes. A shard is a part of its own.
   *
   * @param earlier files that count with the sizes that they once had, by name
   */
  public List<Slice> parts(int cores, long mostBytes, Map<String, Stamp> earlier) {
    return new Dealer(pages, earlier, isBySample).deal(cores, mostBytes);
  }

  /** A file whose canonical name, with a slash after it, starts like this. */
  public Optional<Listed> anyUnder(String start) throws IOException {
    Folder root = null;
    String rootName = "";
    for (Iterator<Listed> files = files().iterator(); files.hasNext(); ) {
      Listed file = files.next();
      if (!file.root().equals(root)) {
        root = file.root();
        rootName = root.canonical("");
      }
      if ((rootName + "/" + file.name() + "/").startsWith(start)
          || (file.entry().isLinked()
              && (file.root().canonical(file.name()) + "/").startsWith(start))) {
        return Optional.of(file);
      }
    }
    return Optional.empty();
  }

  private static List<Page> sort(Stream<Listed> files, Function<Folder, Sorter> sorter)
      throws IOException {
    Map<URI, Sorter> roots = new LinkedHashMap<>();
    files.forEach(
        file ->
            roots
                .computeIfAbsent(file.root().uri(), unused -> sorter.apply(file.root()))
                .add(file.entry()));
    Spool spool = new Spool();
    List<Page> pages = new ArrayList<>();
    for (Sorter root : roots.values()) {
      pages.addAll(root.finish(spool));
    }
    return pages;
  }
}
