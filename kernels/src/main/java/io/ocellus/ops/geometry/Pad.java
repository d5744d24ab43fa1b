package io.ocellus.ops.geometry;

import io.ocellus.image.Border;
import io.ocellus.image.Require;
import io.ocellus.image.Shape;
import java.util.List;
import java.util.stream.IntStream;

/** OpenCV's copyMakeBorder. The numbers are top, bottom, left, right and the constant's value. */
public record Pad(Border border) implements Gather {
  private static final List<String> SIDES = List.of("top", "bottom", "left", "right");

  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    int[] sides =
        IntStream.range(0, SIDES.size())
            .map(i -> Require.whole("img_pad", SIDES.get(i), numbers[i], 0, Shape.LONGEST_SIDE))
            .toArray();
    Shape input = inputs.get(0);
    return input.withSize(
        input.width() + sides[2] + sides[3], input.height() + sides[0] + sides[1]);
  }

  @Override
  public Maps maps(Shape input, double[] numbers, Shape output) {
    return new Maps(
        x -> border.index(x - (int) numbers[2], input.width()),
        y -> border.index(y - (int) numbers[0], input.height()),
        input.depth().sample(numbers[4]));
  }
}
