package io.ocellus.jobs;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.ocellus.jobs.files.Folder;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.apache.spark.TaskContext;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/** Counts a job's rows, and lists those that failed as JSON lines in the output folder. */
record Failures(
    Folder output, LongAccumulator finished, LongAccumulator failed, LongAccumulator dropped)
    implements Serializable {
  static final String FOLDER = "_errors";

  /** One task's failures. Its file has the partition's number, so a second attempt replaces it. */
  final class OfTask {
    private final StringBuilder lines = new StringBuilder();

    /** The reason is null for a row that did not fail. */
    void count(String path, @Nullable String reason, boolean isKept) {
      finished.add(1);
      dropped.add(reason == null && !isKept ? 1 : 0);
      if (reason != null) {
        failed.add(1);
        lines
            .append(JsonNodeFactory.instance.objectNode().put("path", path).put("reason", reason))
            .append('\n');
      }
    }

    void save() {
      if (!lines.isEmpty()) {
        try {
          output.write(
              "%s/part-%05d.json".formatted(FOLDER, TaskContext.getPartitionId()),
              lines.toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
        lines.setLength(0);
      }
    }
  }

  OfTask ofTask() {
    return new OfTask();
  }
}
