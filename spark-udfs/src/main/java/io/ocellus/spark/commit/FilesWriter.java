package io.ocellus.spark.commit;

import static java.util.Objects.requireNonNull;

import io.ocellus.spark.files.Entry;
import io.ocellus.spark.files.Names;
import io.ocellus.spark.files.Overlap;
import io.ocellus.spark.files.RequestThreads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes each row as files of its own, several rows at a time where the store is remote. Where
 * files are renamed, they get their names in lots, so that one sync leaves none of a lot half
 * stored.
 */
public final class FilesWriter implements RowWriter<Map<String, byte[]>> {
  private interface Publisher {
    void publish(String suffix, String name, boolean isRepeated) throws IOException;
  }

  /** The repeated suffixes give names that an earlier row of this part has. */
  private record Row(String name, List<String> suffixes, Set<String> repeated, OnRefusal later) {}

  private record Staged(Row row, List<String> files) {}

  /** What the task's own thread does when a request has ended. */
  private interface FollowUp {
    void run() throws IOException;
  }

  private static final int LEAST_LOT_ROWS = 256;

  private final PartAttempt part;
  private final Output output;
  private final Earlier earlier;
  private final boolean isDirect;
  private final Overlap<FollowUp> requests;
  private final Set<String> names = new HashSet<>();
  private final List<Staged> staged = new ArrayList<>();
  private final RequestThreads lots = new RequestThreads();

  /** Tasks that share a folder wait for its lock. */
  private final String stagingFolder = Output.temporary();

  private @Nullable FutureTask<List<FollowUp>> lot;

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
  public void write(String key, String name, Map<String, byte[]> files, OnRefusal later)
      throws IOException {
    BadName.check(name, files.keySet());
    Set<String> repeated = new HashSet<>();
    long bytes = 0;
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      bytes += file.getValue().length;
      if (!names.add(name + Names.of(file.getKey()))) {
        repeated.add(file.getKey());
      }
    }
    Row row = new Row(name, List.copyOf(files.keySet()), Set.copyOf(repeated), later);
    offer(
        requests,
        FollowUp::run,
        row,
        bytes,
        () -> isDirect ? upload(row, files) : stage(row, files));
    if (staged.size() >= LEAST_LOT_ROWS && (lot == null || lot.isDone())) {
      nextLot();
    }
  }

  @Override
  public void finish() throws IOException {
    drain(requests, FollowUp::run);
    nextLot();
    nextLot();
  }

  @Override
  public void close() {
    requests.close();
    lots.close();
  }

  /** Waits for the lot under way, and has another thread publish what has been staged since. */
  private void nextLot() throws IOException {
    if (lot != null) {
      for (FollowUp followUp : RequestThreads.resultOf(lot)) {
        followUp.run();
      }
      lot = null;
    }
    if (!staged.isEmpty()) {
      List<Staged> rows = List.copyOf(staged);
      staged.clear();
      lot = new FutureTask<>(() -> syncAndRename(rows));
      lots.start(lot);
    }
  }

  private List<FollowUp> syncAndRename(List<Staged> rows) throws IOException {
    output.folder().sync(rows.stream().flatMap(row -> row.files().stream()).toList());
    List<FollowUp> followUps = new ArrayList<>();
    try (Overlap<FollowUp> renames = new Overlap<>(output.folder())) {
      for (Staged row : rows) {
        offer(renames, followUps::add, row.row(), 0, () -> rename(row));
      }
      drain(renames, followUps::add);
    }
    return followUps;
  }

  private void offer(
      Overlap<FollowUp> to,
      IOConsumer<FollowUp> then,
      Row row,
      long bytes,
      Callable<FollowUp> request)
      throws IOException {
    part.requireClaim();
    if (!row.repeated().isEmpty()) {
      drain(to, then);
    }
    while (!to.offer(bytes, request)) {
      then.accept(to.take());
    }
  }

  private static void drain(Overlap<FollowUp> requests, IOConsumer<FollowUp> then)
      throws IOException {
    while (!requests.isEmpty()) {
      then.accept(requests.take());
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
          if (earlier != Earlier.MUST_BE_EQUAL && !isRepeated && isFile(name)) {
            if (earlier == Earlier.IS_OF_OLDER_RELEASE) {
              return;
            }
            output.folder().delete(name);
          }
          output.publish(files.files().get(files.row().suffixes().indexOf(suffix)), name);
        });
  }

  private boolean isFile(String name) throws IOException {
    Entry there = output.folder().find(name);
    return there != null && !there.isFolder();
  }

  private FollowUp publish(Row row, Publisher publisher) throws IOException {
    List<String> added = new ArrayList<>();
    LedgerLine line = new LedgerLine("", Names.text(row.name()), added);
    try {
      for (String suffix : row.suffixes()) {
        boolean isRepeated = row.repeated().contains(suffix);
        publisher.publish(suffix, row.name() + Names.of(suffix), isRepeated);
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
