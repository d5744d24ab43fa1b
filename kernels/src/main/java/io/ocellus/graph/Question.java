package io.ocellus.graph;

import org.jspecify.annotations.Nullable;

/** What a frame waits for at the node of a {@link BatchFunction}. */
public record Question<O>(Frame<O> frame, int node, BatchFunction function, Object value) {
  public void answer(@Nullable Object status) {
    if (!frame.isDone()) {
      frame.answer(node, status);
    }
  }
}
