package io.ocellus.spark.commit;

import static java.util.Objects.requireNonNull;

import io.ocellus.spark.files.Entry;
import io.ocellus.spark.files.Names;
import io.ocellus.spark.files.Overlap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;

/**
 * Writes each row as files of its own, several rows at a time where the store is remote. Where
 * files are renamed, they get their names at the end, so that one sync leaves none half stored.
 */
public final class FilesWriter implements SampleWriter {
  private interface Publisher {
    void publish(String suffix, String name, boolean isRepeated) throws IOException;
  }

  /** The repeated suffixes give names that an earlier row of this part has. */
  private record Row(
      String folder, String name, List<String> suffixes, Set<String> repeated, OnRefusal later) {}

  private record Staged(Row row, List<String> files) {}

  /** What the task's own thread does when a request has ended. */
  private interface FollowUp {
    void run() throws IOException;
  }

  private final PartAttempt part;
  private final Output output;
  private final Earlier earlier;
  private final boolean isDirect;
  private final Overlap<FollowUp> requests;
  private final Set<String> names = new HashSet<>();
  private final List<Staged> staged = new ArrayList<>();

  /** Tasks that shared a folder would wait for its lock. */
  private final String stagingFolder = Output.temporary();

  private String folder = "";

  public FilesWriter(PartAttempt part, Earlier earlier) throws IOException {
    this.part = part;
    this.output = part.output();
    this.earlier = earlier;
    this.isDirect = output.folder().isObjectStore();
    this.requests = new Overlap<>(output.folder());
    if (!isDirect) {
      output.folder().makeFolder(stagingFolder);
    }
  }

  @Override
  public void enter(String next) {
    folder = next;
  }

  @Override
  public void write(String key, String name, Map<String, byte[]> files, OnRefusal later)
      throws IOException {
    BadName.check(name, files.keySet());
    String start = Names.of(folder) + name;
    Set<String> repeated = new HashSet<>();
    long bytes = 0;
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      bytes += file.getValue().length;
      if (!names.add(start + Names.of(file.getKey()))) {
        repeated.add(file.getKey());
      }
    }
    Row row = new Row(folder, name, List.copyOf(files.keySet()), Set.copyOf(repeated), later);
    offer(row, bytes, () -> isDirect ? upload(row, files) : stage(row, files));
  }

  @Override
  public void finish() throws IOException {
    drain();
    if (!staged.isEmpty()) {
      output.folder().sync(staged.stream().flatMap(row -> row.files().stream()).toList());
    }
    for (Staged row : staged) {
      offer(row.row(), 0, () -> rename(row));
    }
    drain();
  }

  @Override
  public void close() {
    requests.close();
  }

  private void offer(Row row, long bytes, Callable<FollowUp> request) throws IOException {
    part.requireClaim();
    if (!row.repeated().isEmpty()) {
      drain();
    }
    while (!requests.offer(bytes, request)) {
      requests.take().run();
    }
  }

  private void drain() throws IOException {
    while (!requests.isEmpty()) {
      requests.take().run();
    }
  }

  private FollowUp stage(Row row, Map<String, byte[]> files) throws IOException {
    List<String> temporary = new ArrayList<>(files.size());
    for (byte[] bytes : files.values()) {
      temporary.add(output.stage(stagingFolder, bytes));
    }
    return () -> staged.add(new Staged(row, temporary));
  }

  private FollowUp upload(Row row, Map<String, byte[]> files) throws IOException {
    return publish(
        row,
        (suffix, name, isRepeated) -> {
          boolean mayExist = isRepeated || (earlier != Earlier.IS_REPLACED && part.mayExist(name));
          boolean mayBeDone = mayExist && !isRepeated && earlier == Earlier.IS_OF_OLDER_RELEASE;
          if (!(mayBeDone && isFile(name))) {
            output.upload(name, requireNonNull(files.get(suffix)), mayExist);
          }
        });
  }

  private FollowUp rename(Staged files) throws IOException {
    return publish(
        files.row(),
        (suffix, name, isRepeated) -> {
          String file = files.files().get(files.row().suffixes().indexOf(suffix));
          if (earlier == Earlier.MUST_BE_EQUAL || isRepeated || !isFile(name)) {
            output.publish(file, name);
          } else if (earlier == Earlier.IS_REPLACED) {
            output.folder().replace(file, name);
          }
        });
  }

  private boolean isFile(String name) throws IOException {
    Entry there = output.folder().find(name);
    return there != null && !there.isFolder();
  }

  private FollowUp publish(Row row, Publisher publisher) throws IOException {
    List<String> added = new ArrayList<>();
    LedgerLine line = new LedgerLine(row.folder(), Names.text(row.name()), added);
    try {
      for (String suffix : row.suffixes()) {
        boolean isRepeated = row.repeated().contains(suffix);
        publisher.publish(
            suffix, Names.of(row.folder()) + row.name() + Names.of(suffix), isRepeated);
        if (!isRepeated) {
          added.add(suffix);
        }
      }
      return () -> part.list(line);
    } catch (BadName refusal) {
      return () -> {
        row.later().accept(refusal);
        if (!added.isEmpty()) {
          part.list(line);
        }
      };
    }
  }
}
