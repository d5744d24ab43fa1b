package io.ocellus.spark.sink;

import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Names;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.slf4j.LoggerFactory;

/** A folder that is being written. A file gets its final name only when it is whole. */
public record Output(Folder folder) implements Serializable {
  public static final String SUCCESS = "_SUCCESS";
  public static final String ERRORS = "_errors";

  private static final String UNFINISHED = Folder.WORK + "/unfinished";

  /** Clears away what an earlier writer left unfinished. */
  public void begin() throws IOException {
    folder.makeFolder("");
    folder.delete(SUCCESS);
    folder.delete(UNFINISHED);
    folder.makeFolder(UNFINISHED);
  }

  public void finish(byte[] summary) throws IOException {
    replace(SUCCESS, summary);
    tidy(UNFINISHED);
  }

  /** Deletes what it can of a work folder, into which a losing attempt may still be writing. */
  public void tidy(String name) {
    try {
      folder.delete(name);
    } catch (IOException | UncheckedIOException e) {
      LoggerFactory.getLogger(Output.class)
          .warn("{} is left over: {}", folder.describe(name), e.toString());
    }
  }

  /** The records go first, so that a half-deleted output cannot pass for a finished one. */
  public void clear() throws IOException {
    for (String name : List.of(SUCCESS, Folder.WORK, "")) {
      folder.delete(name);
    }
  }

  /** A name that no other task or attempt has. */
  public String temporary() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    return UNFINISHED + "/" + new UUID(random.nextLong(), random.nextLong());
  }

  /** Never replaces a file. One with the same bytes counts as written by an earlier attempt. */
  public void add(String name, byte[] bytes) throws IOException {
    String file = stage(bytes);
    try {
      if (folder.publish(file, name)) {
        return;
      }
    } catch (FileSystemException e) {
      // If another name fails as well, the disk is at fault, and so the task fails.
      String other = temporary();
      replace(other + "/file", file);
      folder.delete(other);
      throw new BadName(
          "the name '%s' is refused: %s"
              .formatted(
                  Names.text(name),
                  Objects.requireNonNullElse(
                      e.getReason(),
                      e instanceof FileAlreadyExistsException
                          ? "a file is in its way"
                          : Folder.reason(e))));
    }
    folder.delete(file);
    if (folder.entry(name).isFolder() || !Arrays.equals(folder.read(name), bytes)) {
      throw new BadName("two rows have the name '%s'".formatted(Names.text(name)));
    }
  }

  public void replace(String name, byte[] bytes) throws IOException {
    replace(name, stage(bytes));
  }

  public void replace(String name, String temporary) throws IOException {
    folder.delete(name);
    if (!folder.publish(temporary, name)) {
      throw new IOException("another job is writing " + folder.describe(name));
    }
  }

  /**
   * Throws unless this is the one attempt at its partition that may publish the partition's files.
   */
  public static void claimPartition() {
    TaskContext task = TaskContext.get();
    // A killed task's reads fail, which must not be recorded as bad files.
    task.killTaskIfInterrupted();
    if (!SparkEnv.get()
        .outputCommitCoordinator()
        .canCommit(
            task.stageId(), task.stageAttemptNumber(), task.partitionId(), task.attemptNumber())) {
      ExceptionUtils.<RuntimeException>rethrow(
          new org.apache.spark.executor.CommitDeniedException(
              "another attempt writes this partition",
              task.stageId(),
              task.partitionId(),
              task.attemptNumber()));
    }
  }

  private String stage(byte[] bytes) throws IOException {
    String file = temporary();
    try (OutputStream out = folder.create(file)) {
      out.write(bytes);
    }
    return file;
  }
}
