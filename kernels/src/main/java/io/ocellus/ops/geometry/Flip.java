package io.ocellus.ops.geometry;

import io.ocellus.image.Shape;
import java.util.List;

/** Mirrors an image. With neither direction it copies it. */
public record Flip(boolean horizontal, boolean vertical) implements Gather {
  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    return inputs.get(0);
  }

  @Override
  public Maps maps(Shape input, double[] numbers, Shape output) {
    return new Maps(
        x -> horizontal ? input.width() - 1 - x : x, y -> vertical ? input.height() - 1 - y : y, 0);
  }
}
