package io.ocellus.spark.sink;

import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Names;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.FileSystemException;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;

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
    folder.delete(UNFINISHED);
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
      throw new BadName(
          "the name '%s' is refused: %s"
              .formatted(
                  Names.text(name),
                  Objects.requireNonNullElse(e.getReason(), "a file is in its way")));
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
