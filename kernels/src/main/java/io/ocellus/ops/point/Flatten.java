package io.ocellus.ops.point;

import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Require;
import io.ocellus.image.Shape;
import io.ocellus.runtime.ProgramSource;
import java.util.List;

/** Lays BGRA over a plain background, whose level is the number. Other images stay as they are. */
public record Flatten() implements Pointwise {
  private static final ProgramSource PROGRAM = Pointwise.program("flatten.cl");

  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    Require.depth("img_flatten", inputs.get(0), Depth.U8);
    Require.channels("img_flatten", inputs.get(0), 1, 3, 4);
    Require.whole("img_flatten", "background", numbers[0], 0, 255);
    return inputs.get(0).withChannels(Math.min(inputs.get(0).channels(), 3));
  }

  @Override
  public int[] parameters(double[] numbers) {
    return new int[] {(int) numbers[0], 0};
  }

  @Override
  public void line(List<Image> inputs, int[] parameters, int[] in, int[] out) {
    if (in.length == out.length) {
      System.arraycopy(in, 0, out, 0, in.length);
      return;
    }
    for (int from = 0, to = 0; from < in.length; from += 4) {
      int alpha = in[from + 3];
      for (int c = 0; c < 3; c++) {
        out[to++] = (in[from + c] * alpha + parameters[0] * (255 - alpha) + 127) / 255;
      }
    }
  }

  @Override
  public ProgramSource program() {
    return PROGRAM;
  }

  @Override
  public String name() {
    return "flatten";
  }
}
