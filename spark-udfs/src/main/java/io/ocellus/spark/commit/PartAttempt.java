package io.ocellus.spark.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ocellus.spark.files.Entry;
import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Names;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.executor.CommitDeniedException;
import org.apache.spark.util.sketch.BloomFilter;
import org.jspecify.annotations.Nullable;

/**
 * A task's side of the commit protocol: one attempt at one partition. Its files come first, and its
 * page of the {@link Ledger} last. The part is done once that is there.
 */
public final class PartAttempt implements Closeable {
  /**
   * What the driver tells every part.
   *
   * @param present a Bloom filter of the files that an object store held before, if any
   */
  record Terms(
      Folder folder,
      String claim,
      int write,
      boolean isResumed,
      @Nullable Broadcast<byte[]> present)
      implements Serializable {}

  private final Terms terms;
  private final int index;
  private final TaskContext task = TaskContext.get();
  private final @Nullable BloomFilter present;
  private final Output output;
  private final List<Draft> drafts = new ArrayList<>();
  private final List<Draft> sealed = new ArrayList<>();
  private final Map<String, Long> files = new TreeMap<>();
  private @Nullable Draft page;
  private @Nullable OutputStream lines;
  private String lastContainer = "";
  private long nextCheck = System.nanoTime();
  private boolean mayPublish;

  PartAttempt(Terms terms, int index) throws IOException {
    this.terms = terms;
    this.index = index;
    this.present =
        terms.present() == null
            ? null
            : BloomFilter.readFrom(new ByteArrayInputStream(terms.present().value()));
    this.output = new Output(terms.folder().forWriting());
  }

  public int write() {
    return terms.write();
  }

  public int index() {
    return index;
  }

  /** A file that only this part writes, so that a later attempt may replace it. */
  public Draft draft(String name) throws IOException {
    Draft draft = new Draft(output.folder(), name);
    drafts.add(draft);
    return draft;
  }

  /** Takes a draft that is whole. An upload ends now, and a rename waits for the commit. */
  public void finish(Draft draft) throws IOException {
    if (output.folder().isObjectStore()) {
      requireRight();
      draft.publish();
      draft.close();
      drafts.remove(draft);
    } else {
      draft.seal();
      sealed.add(draft);
    }
  }

  /** Replaces a list that an earlier attempt may have left. An empty one is no file. */
  public void saveList(String name, Collection<String> lines) throws IOException {
    if (!lines.isEmpty()) {
      Draft draft = draft(name);
      try (OutputStream out = draft.stream()) {
        IOUtils.writeLines(lines, "\n", out, UTF_8);
      }
      finish(draft);
    } else if (hasLeft(name)) {
      discard(name);
    }
  }

  /** Whether an earlier attempt left a file of this name. */
  boolean hasLeft(String name) throws IOException {
    return isRepeated() && output.folder().exists(name);
  }

  void discard(String name) throws IOException {
    requireRight();
    output.folder().delete(name);
  }

  /** Enters a row in the ledger. The rows of one container must come together. */
  public void list(LedgerLine line) throws IOException {
    if (line.hasOwnFiles() || !line.container().equals(lastContainer)) {
      line.files().forEach(file -> Receipt.tally(file, files));
    }
    lastContainer = line.container();
    Ledger.append(lines(), line);
  }

  Output output() {
    return output;
  }

  /** For files that are published before the commit. It asks the store only now and then. */
  void requireClaim() throws IOException {
    if (System.nanoTime() - nextCheck >= 0) {
      Claim.require(output.folder(), terms.claim());
      nextCheck = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(Claim.RENEWAL_MILLIS);
    }
  }

  /** False only if the file was not there when the write began. */
  boolean mayExist(String name) {
    return present != null && present.mightContainString(Names.text(name));
  }

  Receipt commit(Totals totals) throws IOException {
    Receipt receipt = new Receipt(totals, files);
    Ledger.appendJson(lines(), receipt);
    lines().close();
    sealed.add(Objects.requireNonNull(page));
    Draft.sync(output.folder(), sealed);
    for (Draft draft : sealed) {
      requireRight();
      draft.publish();
    }
    return receipt;
  }

  @Override
  public void close() throws IOException {
    try (Closeable folder = output.folder()::close) {
      IOUtils.close(drafts.toArray(Closeable[]::new));
    }
  }

  private OutputStream lines() throws IOException {
    if (lines == null) {
      page = draft(pageName());
      lines = page.stream();
    }
    return lines;
  }

  private String pageName() {
    return Ledger.page(Ledger.part(terms.write(), index));
  }

  private boolean isRepeated() {
    return terms.isResumed() || isRetried();
  }

  private boolean isRetried() {
    return task.attemptNumber() > 0 || task.stageAttemptNumber() > 0;
  }

  /** Throws unless the write holds its folder, and this is the one attempt that may publish. */
  private void requireRight() throws IOException {
    task.killTaskIfInterrupted();
    Claim.require(output.folder(), terms.claim());
    if (!mayPublish) {
      takeRight();
    }
    // Spark answers each attempt once, and passes the right on if it takes the holder for lost.
    for (Entry attempt : output.list(attempts())) {
      if (Long.parseLong(attempt.name().substring(attempts().length() + 1))
          > task.taskAttemptId()) {
        throw new IOException("a later attempt has taken over part " + index);
      }
    }
  }

  /** Where each attempt but the first leaves its number, once it has the right. */
  private String attempts() {
    return Output.UNFINISHED + "/" + Ledger.part(terms.write(), index);
  }

  private void takeRight() throws IOException {
    if (!SparkEnv.get()
        .outputCommitCoordinator()
        .canCommit(
            task.stageId(), task.stageAttemptNumber(), task.partitionId(), task.attemptNumber())) {
      ExceptionUtils.<RuntimeException>rethrow(
          new CommitDeniedException(
              "another attempt writes this partition",
              task.stageId(),
              task.partitionId(),
              task.attemptNumber()));
    }
    mayPublish = true;
    if (isRetried()) {
      output.folder().makeFolder(attempts());
      output.folder().create(attempts() + "/" + task.taskAttemptId()).close();
    }
    if (isRepeated()) {
      // An earlier attempt's page would vouch for files that are about to change.
      output.folder().delete(pageName());
    }
  }
}
