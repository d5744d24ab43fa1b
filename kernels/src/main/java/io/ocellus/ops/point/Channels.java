package io.ocellus.ops.point;

import io.ocellus.image.Image;
import io.ocellus.image.Require;
import io.ocellus.image.Shape;
import io.ocellus.runtime.ProgramSource;
import java.util.List;
import java.util.stream.Collectors;

/** Picks channels, in any order and as often as they are named. */
public record Channels(List<Integer> indices) implements Pointwise {
  private static final ProgramSource PROGRAM = Pointwise.program("channels.cl");

  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    indices.forEach(
        index -> Require.whole("img_channels", "index", index, 0, inputs.get(0).channels() - 1));
    return inputs.get(0).withChannels(indices.size());
  }

  @Override
  public void line(List<Image> inputs, int[] parameters, int[] in, int[] out) {
    int channels = inputs.get(0).shape().channels();
    int count = indices.size();
    for (int c = 0; c < count; c++) {
      for (int from = indices.get(c), to = c; to < out.length; from += channels, to += count) {
        out[to] = in[from];
      }
    }
  }

  @Override
  public ProgramSource program() {
    return PROGRAM.define(
        "INDICES", indices.stream().map(String::valueOf).collect(Collectors.joining(",")));
  }

  @Override
  public String name() {
    return "channels";
  }
}
