package io.ocellus.ops.point;

import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import java.util.List;

/** Pillow's {@code convert("L")}, whose weights have one bit more than those of {@link Gray}. */
public record PillowGray(String function) implements Pointwise {
  @Override
  public boolean keepsColourSpace() {
    return false;
  }

  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    return new Gray(function).shape(inputs, numbers);
  }

  @Override
  public void line(List<Image> inputs, int[] parameters, int[] in, int[] out) {
    int channels = in.length / out.length;
    for (int x = 0, at = 0; x < out.length; x++, at += channels) {
      out[x] =
          channels == 1
              ? in[at]
              : (7471 * in[at] + 38470 * in[at + 1] + 19595 * in[at + 2] + 32768) >> 16;
    }
  }
}
