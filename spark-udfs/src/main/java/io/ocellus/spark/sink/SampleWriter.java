package io.ocellus.spark.sink;

import io.ocellus.spark.files.Names;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;

/** Writes one task's rows as files, or as the members of shards. */
public interface SampleWriter extends Closeable {
  /**
   * Writes one row.
   *
   * @param name one of the {@link io.ocellus.spark.files.Names}
   * @param files by the text that follows the name
   */
  void write(String name, Map<String, byte[]> files) throws IOException;

  /** Publishes what is not yet under its final name. */
  default void commit() throws IOException {}

  @Override
  default void close() throws IOException {}

  static SampleWriter ofFiles(Output output) {
    return (name, files) -> {
      for (String suffix : files.keySet()) {
        BadName.check(name + Names.of(suffix));
      }
      BadName.check(name);
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        output.add(name + Names.of(file.getKey()), file.getValue());
      }
    };
  }
}
