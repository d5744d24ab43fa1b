package io.ocellus.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.ocellus.spark.sink.Output;
import java.io.IOException;

/** A file of {@code _errors}, with a line of JSON for each input that failed. */
final class ErrorList {
  private final StringBuilder lines = new StringBuilder();

  void add(String path, String reason) {
    lines
        .append(JsonNodeFactory.instance.objectNode().put("path", path).put("reason", reason))
        .append('\n');
  }

  /** Replaces the list of an earlier attempt. */
  void save(Output output, String name) throws IOException {
    String file = Output.ERRORS + "/" + name + ".json";
    if (lines.isEmpty()) {
      output.folder().delete(file);
    } else {
      output.replace(file, lines.toString().getBytes(UTF_8));
    }
  }
}
