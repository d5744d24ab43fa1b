package io.ocellus.device;

import io.ocellus.image.Shape;
import io.ocellus.image.Shaped;
import io.ocellus.runtime.TensorView;

/**
 * An image in a batch's arena. A kernel sees it as the struct {@code Plane}, and may read and write
 * the padding of its rows. In a mask that padding is zero.
 */
public record Plane(Shape shape, Span span) implements Shaped {
  public static long bytes(Shape shape) {
    return Span.aligned(shape.rowBytes()) * shape.height();
  }

  public int stride() {
    return (int) Span.aligned(shape.rowBytes());
  }

  /** The rows of bytes, for a plane that starts at this offset of a buffer. */
  public static TensorView rowsAt(Shape shape, long offset) {
    return TensorView.of(offset, 1, Span.ALIGNMENT, shape.rowBytes(), shape.height());
  }
}
