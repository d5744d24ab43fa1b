package io.ocellus.ops.geometry;

import io.ocellus.image.Require;
import io.ocellus.image.Shape;
import java.util.List;

/** The numbers are x, y, width and height; for a centred crop, only the last two. */
public record Crop(boolean centred) implements Gather {
  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    Shape input = inputs.get(0);
    String function = centred ? "img_center_crop" : "img_crop";
    int x = centred ? 0 : Require.whole(function, "x", numbers[0], 0, input.width() - 1);
    int y = centred ? 0 : Require.whole(function, "y", numbers[1], 0, input.height() - 1);
    return input.withSize(
        Require.whole(function, "width", numbers[numbers.length - 2], 1, input.width() - x),
        Require.whole(function, "height", numbers[numbers.length - 1], 1, input.height() - y));
  }

  @Override
  public Maps maps(Shape input, double[] numbers, Shape output) {
    int left = centred ? (input.width() - output.width()) / 2 : (int) numbers[0];
    int top = centred ? (input.height() - output.height()) / 2 : (int) numbers[1];
    return new Maps(x -> left + x, y -> top + y, 0);
  }
}
