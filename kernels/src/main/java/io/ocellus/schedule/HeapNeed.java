package io.ocellus.schedule;

import io.ocellus.graph.ValueOperator;
import io.ocellus.image.Footprint;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import org.jspecify.annotations.Nullable;

/** Adds up the heap that a stage takes at its peak, as a plan goes through its steps. */
public final class HeapNeed {
  /** Spark writes a value into a buffer of twice its size, which it keeps until the task ends. */
  public static final int RESULT_COPIES = 3;

  /** Likewise, and the source still has its own. */
  public static final int INPUT_COPIES = 4;

  /** Most steps widen a few lines to ints, which matters only in a very wide image. */
  private static final int WORKING_LINES = 32;

  private final long inputs;
  private long images;
  private long earlierResults;
  private Footprint results = Footprint.NONE;
  private Footprint peak = Footprint.NONE;

  public HeapNeed(long inputs) {
    this.inputs = inputs;
  }

  /** Of the files and images among a row's values. */
  public static long bytes(@Nullable Object[] values) {
    long bytes = 0;
    for (Object value : values) {
      if (value instanceof byte[] file) {
        bytes += file.length;
      } else if (value instanceof Image image) {
        bytes += image.data().length;
      } else if (value instanceof Object[] array) {
        bytes += bytes(array);
      }
    }
    return bytes;
  }

  /** An image is on the heap from now on. */
  void hold(long bytes) {
    images += bytes;
  }

  void drop(long bytes) {
    images -= bytes;
  }

  /** A step over an image takes this much beside all that is held. */
  void step(Shape shape, Footprint scratch) {
    Footprint lines = Footprint.upTo((long) WORKING_LINES * Integer.BYTES * shape.lineSamples());
    peak = peak.max(results.plus(images).plus(scratch).plus(lines));
  }

  void read(Shape shape, ValueOperator operator) {
    step(shape, operator.allocates(shape));
    results = results.plus(operator.result(shape));
  }

  public long inputs() {
    return inputs;
  }

  /** What is on the heap before the row's turn comes. */
  public long inputCopies() {
    return INPUT_COPIES * inputs;
  }

  /** The row's earlier stages and elements have made values of this size, which it still holds. */
  public void follow(long bytes) {
    earlierResults = bytes;
  }

  public long leastResults() {
    return results.least();
  }

  /** Of the images that are kept for later stages. */
  public long keptImages() {
    return images;
  }

  /** The peak, without the inputs. */
  public Footprint work() {
    return peak.plus(earlierResults).max(results.plus(earlierResults).times(RESULT_COPIES));
  }

  public Footprint total() {
    return work().plus(new Footprint(inputs, inputCopies()));
  }
}
