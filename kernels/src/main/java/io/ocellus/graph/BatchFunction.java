package io.ocellus.graph;

import io.ocellus.runtime.Device;
import io.ocellus.value.Type;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A function that a worker outside the engine computes, for many frames at once and in any order. A
 * frame waits for its answer while the others go on. Neighbours with equal values share one.
 */
public non-sealed interface BatchFunction extends Operation {
  /** The status of an answer to a {@link Held} value that was gone. That is then made again. */
  Object LOST = new Object();

  /** For a tensor, the worker is given a {@link Held}, of which it must take a loan at once. */
  Type takes();

  Type gives();

  /**
   * For one run, which closes it.
   *
   * @param card the run's, if it has one
   */
  Worker start(@Nullable Device card);

  /** Only the run's thread calls it. */
  interface Worker extends AutoCloseable {
    /** How many questions it can have under way. */
    int width();

    /**
     * Before each of the run's batches goes to the device, for a worker that needs the card too.
     */
    default void awaitTurn() throws InterruptedException {}

    /** Returns at once. A future that fails makes the run fail. */
    CompletableFuture<Answer> ask(Object value);

    @Override
    void close();
  }

  /** It stays with the worker until the run has room for it. */
  interface Answer {
    /** The node's status, on the run's thread. If it throws, the run fails. */
    @Nullable Object take();

    /** About what it takes of the heap, where that cannot be told from its status. */
    default long bytes() {
      return 0;
    }
  }
}
