package io.ocellus.engine;

import io.ocellus.runtime.Context;
import io.ocellus.runtime.OpenClException;
import org.jspecify.annotations.Nullable;

/** Decides what one run does after an OpenCL call has failed. */
final class Recovery {
  /** What to do with the rows that were under way. */
  enum Step {
    HALVE,
    REPEAT,
    /** The lone row of the failed batch goes to the host, and the others are repeated. */
    ROW_IN_JAVA,
    ALL_IN_JAVA
  }

  /** Other tasks may hold the memory that a lone row needs, so it is tried this often. */
  private static final int TRIES_OF_A_ROW = 3;

  private final Card card;
  private final DeviceChoice choice;
  private final Counter.Sink counts;
  private int faults;
  private int triesOfRow;

  Recovery(Card card, DeviceChoice choice, Counter.Sink counts) {
    this.card = card;
    this.choice = choice;
    this.counts = counts;
  }

  void succeeded() {
    faults = 0;
    triesOfRow = 0;
  }

  /**
   * Throws if the run cannot go on.
   *
   * @param context null if none could be made
   * @param rows of the batch that failed
   */
  Step after(OpenClException failure, @Nullable Context context, int rows) {
    counts.add(Counter.RETRIES, 1);
    return failure.isOutOfMemory() && context != null
        ? afterOutOfMemory(failure, context, rows)
        : afterFault(failure, context);
  }

  private Step afterOutOfMemory(OpenClException failure, Context context, int rows) {
    counts.warn("ran out of memory on %s, and makes its batches smaller".formatted(card.device()));
    if (rows == 1) {
      Batch.spillAll();
    }
    context.freeIdleMemory();
    if (rows > 1) {
      return Step.HALVE;
    }
    if (++triesOfRow < TRIES_OF_A_ROW) {
      return Step.REPEAT;
    }
    if (choice == DeviceChoice.GPU) {
      throw new DeviceFaultException(
          "%s has no memory for even one image: %s".formatted(card.device(), failure.getMessage()),
          failure);
    }
    triesOfRow = 0;
    return Step.ROW_IN_JAVA;
  }

  private Step afterFault(OpenClException failure, @Nullable Context context) {
    if (context != null) {
      context.retire();
    }
    if (++faults == 1) {
      counts.warn(
          "makes a new context on %s, because %s".formatted(card.device(), failure.getMessage()));
      return Step.REPEAT;
    }
    String reason =
        "%s failed again with a new context: %s".formatted(card.device(), failure.getMessage());
    if (choice != DeviceChoice.AUTO) {
      throw new DeviceFaultException(reason, failure);
    }
    card.rest(reason);
    counts.warn("runs on java, because " + reason);
    return Step.ALL_IN_JAVA;
  }
}
