package io.ocellus.ops.encode;

import io.ocellus.graph.Accepts;
import io.ocellus.graph.ValueOperator;
import io.ocellus.image.Footprint;
import io.ocellus.image.Shape;
import io.ocellus.value.Type;

/** Reads pixels as the bytes of a file, which takes at most about as much room as they do. */
interface PixelEncoder extends ValueOperator {
  @Override
  default Type gives() {
    return Type.BYTES;
  }

  @Override
  default Accepts takes() {
    return Accepts.PIXELS;
  }

  @Override
  default Footprint result(Shape shape) {
    return Footprint.upTo(shape.bytes());
  }
}
