package io.ocellus.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ocellus.runtime.Device;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Python function of batches of tensors, and all that its process is started with. */
public interface Model {
  /**
   * What decides the process. Tasks whose terms are equal share one.
   *
   * @param batchSize 0 for the default
   * @param timeout for loading, and for each batch
   * @param zeroCopy whether tensors may stay on the card
   */
  record Terms(String id, String name, int batchSize, Duration timeout, boolean zeroCopy) {}

  Terms terms();

  /** Python's program and its environment, with no arguments. */
  ProcessBuilder python(@Nullable Device card);

  /**
   * Python sources by their modules' names, each after those that it imports. The last has {@code
   * load(messages)}, which gives a function from a batch to the pieces of its results' bytes.
   */
  Map<String, String> modules();

  /** Those that {@code load} takes. */
  List<byte[]> messages() throws IOException;

  /** A value for each row, from those bytes. */
  @Nullable Object[] results(ByteBuffer bytes, int rows);

  /** Whether what it was started for is over, so that its process should end. */
  boolean isOver();

  /** The text of a module that lies beside a class. */
  static String source(Class<?> beside, String module) {
    try (InputStream text = requireNonNull(beside.getResourceAsStream(module + ".py"))) {
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
