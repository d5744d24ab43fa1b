package io.ocellus.ops.filter;

import io.ocellus.image.Border;
import io.ocellus.image.Depth;
import io.ocellus.image.Require;
import io.ocellus.image.Shape;
import java.util.List;
import java.util.stream.IntStream;

/** The mean of a window of odd size, to the nearest. */
public record BoxBlur(int size) implements Separable {
  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    Require.depth("img_box_blur", inputs.get(0), Depth.U8);
    return inputs.get(0);
  }

  @Override
  public Filter filter(List<Shape> inputs, double[] numbers, Shape output) {
    int[] ones = IntStream.generate(() -> 1).limit(size).toArray();
    return new Filter(
        Taps.sliding(ones, Border.REFLECT101, output.width()),
        Taps.sliding(ones, Border.REFLECT101, output.height()),
        Filter.Arithmetic.DIVIDE,
        size * size,
        0,
        0);
  }
}
