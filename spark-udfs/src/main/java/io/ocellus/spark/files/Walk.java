package io.ocellus.spark.files;

import io.ocellus.spark.files.Folder.Entry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RecursiveTask;
import org.apache.hadoop.fs.GlobPattern;

/** Lists a folder and, in parallel, its subfolders. */
final class Walk extends RecursiveTask<List<Entry>> {
  private static final long serialVersionUID = 1L;

  private final Folder root;
  private final String name;
  private final List<GlobPattern> patterns;
  private final Set<String> closed;

  /**
   * @param patterns what the names must match, at this level and those below it
   * @param closed folders not to enter, which include those on the way here: a link may lead back
   */
  Walk(Folder root, String name, List<GlobPattern> patterns, Set<String> closed) {
    this.root = root;
    this.name = name;
    this.patterns = patterns;
    this.closed = new HashSet<>(closed);
  }

  @Override
  protected List<Entry> compute() {
    List<Entry> entries;
    try {
      entries = closed.add(root.canonical(name)) ? root.list(name) : List.of();
    } catch (IOException e) {
      if (name.isEmpty()) {
        throw new UncheckedIOException(e);
      }
      return List.of(Entry.unreadable(name, Folder.reason(e)));
    }
    List<GlobPattern> below = patterns.stream().skip(1).toList();
    List<Entry> files = new ArrayList<>();
    List<Walk> subfolders = new ArrayList<>();
    for (Entry entry : entries) {
      if (!matches(entry.name())) {
        continue;
      }
      if (entry.isFolder()) {
        subfolders.add(new Walk(root, entry.name(), below, closed));
      } else if (below.isEmpty()) {
        files.add(entry);
      }
    }
    invokeAll(subfolders).forEach(walk -> files.addAll(walk.join()));
    return files;
  }

  private boolean matches(String child) {
    return patterns.isEmpty()
        || patterns.get(0).matches(Names.text(child.substring(child.lastIndexOf('/') + 1)));
  }
}
