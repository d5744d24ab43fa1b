package io.ocellus.graph;

import io.ocellus.image.Shaped;
import org.jspecify.annotations.Nullable;

/** A node's image, wherever a {@link Backend} has it or is about to make it. */
public interface Held extends Shaped {
  /** A later stage needs it. Otherwise it is gone when its own stage has run. */
  void keep();

  void release();

  /** For a kept one whose stage has run. Null if it has been evicted. */
  @Nullable Loan lend();
}
