package io.ocellus.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where and when a kernel runs. Only the global range is required: the defaults are the lane's
 * first queue, nothing to wait for, no offset, and the driver's choice of local range.
 */
public record Launch(
    @Nullable Queue queue,
    List<Event> waitFor,
    @Nullable Range offset,
    Range global,
    @Nullable Range local) {

  public Launch {
    waitFor = List.copyOf(waitFor);
    requireDimensions("offset", offset, global);
    requireDimensions("local range", local, global);
  }

  public static Launch over(Range global) {
    return new Launch(null, List.of(), null, global, null);
  }

  public Launch on(Queue newQueue) {
    return new Launch(newQueue, waitFor, offset, global, local);
  }

  public Launch after(Event... events) {
    return new Launch(queue, List.of(events), offset, global, local);
  }

  public Launch from(Range newOffset) {
    return new Launch(queue, waitFor, newOffset, global, local);
  }

  public Launch inGroupsOf(Range newLocal) {
    return new Launch(queue, waitFor, offset, global, newLocal);
  }

  private static void requireDimensions(String name, @Nullable Range range, Range global) {
    if (range != null && range.dimensions() != global.dimensions()) {
      throw new IllegalArgumentException(
          "the %s %s must have as many dimensions as the global range %s"
              .formatted(name, range.sizes(), global.sizes()));
    }
  }
}
