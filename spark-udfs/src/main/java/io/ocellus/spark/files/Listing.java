package io.ocellus.spark.files;

import io.ocellus.spark.files.Folder.Entry;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.GlobPattern;

/** All the files at some locations, in the order of their names. */
public record Listing(List<Listed> files) {
  /** Listing waits on the file system, so it takes more threads than cores. */
  private static final int THREADS = 16;

  /** Opening a file costs about as much as reading this many bytes. */
  private static final long OPEN_BYTES = 16 << 10;

  private static final int PARTS_PER_CORE = 3;

  /** The folders before the first name with a wildcard, and the rest. */
  private static final Pattern GLOB = Pattern.compile("(?s)([^*?\\[{]*/)?([^/]*[*?\\[{].*)");

  /**
   * A location is a folder, a file or, if nothing has that very name, a glob.
   *
   * @param closed the canonical names of folders to leave out
   */
  public static Listing of(List<String> locations, Configuration conf, Set<String> closed)
      throws IOException {
    List<Listed> files = new ArrayList<>();
    ForkJoinPool pool = new ForkJoinPool(THREADS);
    try {
      for (String location : locations) {
        files.addAll(at(location, conf, closed, pool));
      }
    } finally {
      pool.shutdown();
    }
    return new Listing(files);
  }

  /** Files packed by their bytes. A shard is a part of its own. */
  public List<List<Listed>> parts(int cores, long mostBytes) {
    long total =
        files.stream().filter(file -> file.kind() != Kind.SHARD).mapToLong(Listing::cost).sum();
    long target = Math.min(mostBytes, total / ((long) cores * PARTS_PER_CORE));
    List<List<Listed>> parts = new ArrayList<>();
    List<Listed> part = new ArrayList<>();
    long bytes = 0;
    for (Listed file : files) {
      if (file.kind() == Kind.SHARD) {
        parts.add(List.of(file));
        continue;
      }
      if (bytes > 0 && bytes >= target) {
        parts.add(part);
        part = new ArrayList<>();
        bytes = 0;
      }
      part.add(file);
      bytes += cost(file);
    }
    if (!part.isEmpty()) {
      parts.add(part);
    }
    return parts;
  }

  /** A file that would be lost with this folder, also through a link. */
  public Optional<Listed> anyInside(Folder folder) throws IOException {
    String inside = folder.canonical("") + "/";
    for (Listed file : files) {
      if ((file.root().canonical(file.name()) + "/").startsWith(inside)) {
        return Optional.of(file);
      }
    }
    return Optional.empty();
  }

  private static long cost(Listed file) {
    return file.kind() == Kind.IMAGE ? file.entry().bytes() + OPEN_BYTES : 0;
  }

  private static List<Listed> at(
      String location, Configuration conf, Set<String> closed, ForkJoinPool pool)
      throws IOException {
    Folder place = Folder.at(location, conf);
    Matcher glob = GLOB.matcher(location);
    if (place.exists("")) {
      if (place.entry("").isFolder()) {
        return walk(place, List.of(), closed, pool);
      }
      return List.of(new Listed(place.parent(), place.parent().entry(Names.last(place.uri()))));
    }
    if (glob.matches()) {
      Folder root = Folder.at(Objects.requireNonNullElse(glob.group(1), "."), conf);
      List<GlobPattern> patterns;
      try {
        patterns = Arrays.stream(glob.group(2).split("/+")).map(GlobPattern::new).toList();
      } catch (RuntimeException e) {
        throw new FileNotFoundException(
            "the input %s does not exist, and is no glob".formatted(location));
      }
      List<Listed> found = root.exists("") ? walk(root, patterns, closed, pool) : List.of();
      if (!found.isEmpty()) {
        return found;
      }
    }
    throw new FileNotFoundException("the input %s does not exist".formatted(location));
  }

  private static List<Listed> walk(
      Folder root, List<GlobPattern> patterns, Set<String> closed, ForkJoinPool pool) {
    return pool.invoke(new Walk(root, "", patterns, closed)).stream()
        .sorted(Comparator.comparing(Entry::name))
        .map(entry -> new Listed(root, entry))
        .toList();
  }
}
