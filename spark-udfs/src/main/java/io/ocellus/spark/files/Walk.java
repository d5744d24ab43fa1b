package io.ocellus.spark.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RecursiveAction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.fs.GlobPattern;

/** Lists a folder and, in parallel, its subfolders. An object store lists them all at once. */
final class Walk extends RecursiveAction {
  private static final long serialVersionUID = 1L;

  /** A folder may have millions of subfolders, so they are walked as they come. */
  private static final int MOST_WAITING = 1024;

  private final Folder root;
  private final Entry folder;
  private final List<GlobPattern> patterns;
  private final Set<String> closed;
  private final boolean isDeep;
  private final Consumer<Entry> found;
  private final List<Walk> waiting = new ArrayList<>();

  /**
   * @param patterns what the names must match, at this level and those below it
   * @param search its closed folders include those on the way here: a link may lead back
   */
  Walk(
      Folder root, Entry folder, List<GlobPattern> patterns, Search search, Consumer<Entry> found) {
    this.root = root;
    this.folder = folder;
    this.patterns = patterns;
    this.closed = new HashSet<>(search.closed());
    this.isDeep = search.isDeep();
    this.found = found;
  }

  @Override
  protected void compute() {
    try {
      if (closed.add(root.canonical(folder.name()))) {
        list();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    walkWaiting();
  }

  private void list() throws IOException {
    boolean isFlat = isDeep && patterns.isEmpty() && root.isObjectStore();
    BadFile.Request<Stream<Entry>> open =
        now -> isFlat ? root.listFlat(now.name()) : root.list(now.name());
    String inside = root.canonical(folder.name()) + "/";
    int start = root.canonical("").length() + 1;
    List<String> closedBelow =
        closed.stream()
            .filter(name -> isFlat && name.startsWith(inside))
            .map(name -> name.substring(start) + "/")
            .toList();
    try (Stream<Entry> entries =
        folder.name().isEmpty() ? open.on(folder) : BadFile.unless(root, folder, open)) {
      entries
          .filter(entry -> closedBelow.stream().noneMatch(entry.name()::startsWith))
          .forEach(this::take);
    } catch (BadFile e) {
      // An object store's folder is only the start of its files' names, and may outlive them.
      if (!root.isObjectStore() || !BadFile.MISSING.equals(e.getMessage())) {
        found.accept(Entry.unreadable(folder.name(), Folder.reason(e)));
      }
    }
  }

  private void take(Entry listed) {
    if (!matches(listed.name())) {
      return;
    }
    Entry entry = folder.isLinked() ? listed.linked() : listed;
    if (entry.isFolder()) {
      if (isDeep || !patterns.isEmpty()) {
        Search below = new Search(closed, isDeep, /* isPatient= */ false);
        waiting.add(new Walk(root, entry, patterns.stream().skip(1).toList(), below, found));
      }
    } else if (patterns.size() <= 1) {
      found.accept(entry);
    }
    if (waiting.size() == MOST_WAITING) {
      walkWaiting();
    }
  }

  private void walkWaiting() {
    invokeAll(waiting);
    waiting.clear();
  }

  private boolean matches(String child) {
    return patterns.isEmpty()
        || patterns.get(0).matches(Names.text(child.substring(child.lastIndexOf('/') + 1)));
  }
}
