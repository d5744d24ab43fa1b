package io.ocellus.ops.filter;

import io.ocellus.image.Border;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Samples;
import java.util.Arrays;

/** A filter on the host whose weights are whole numbers. */
final class IntegerFilter extends HostFilter<int[]> {
  /** The taps across: pairs of an index into the source and a weight. */
  private final int[] taps;

  /** A line with one more pixel in front, which stands for all that lies outside. */
  private final int[] source;

  IntegerFilter(Filter filter, Image input) {
    super(filter, input);
    this.taps = filter.across().entries().clone();
    for (int i = 0; i < taps.length; i += 2) {
      taps[i] = (taps[i] + 1) * channels;
    }
    this.source = new int[channels + input.shape().lineSamples()];
  }

  @Override
  protected int[] newLine(int samples) {
    return new int[samples];
  }

  @Override
  protected void filterAcross(int line, int[] out) {
    Arrays.fill(source, 0, line == Border.OUTSIDE ? source.length : channels, filter.constant());
    if (line != Border.OUTSIDE) {
      Samples.read(input, line, source, channels);
    }
    int count = filter.across().count();
    if (channels == 3) {
      ofThree(source, taps, count, out);
    } else {
      ofAny(count, out);
    }
    if (filter.arithmetic() == Filter.Arithmetic.PILLOW) {
      shift(out, filter.first(), filter.second());
      clamp(out, 0, 255);
    }
  }

  private static void ofThree(int[] source, int[] taps, int count, int[] out) {
    for (int to = 0, tap = 0; to < out.length; to += 3) {
      int blue = 0;
      int green = 0;
      int red = 0;
      for (int end = tap + 2 * count; tap != end; tap += 2) {
        int at = taps[tap];
        int weight = taps[tap + 1];
        blue += weight * source[at];
        green += weight * source[at + 1];
        red += weight * source[at + 2];
      }
      out[to] = blue;
      out[to + 1] = green;
      out[to + 2] = red;
    }
  }

  private void ofAny(int count, int[] out) {
    for (int c = 0; c < channels; c++) {
      for (int to = c, tap = 0; to < out.length; to += channels) {
        int sum = 0;
        for (int end = tap + 2 * count; tap != end; tap += 2) {
          sum += taps[tap + 1] * source[taps[tap] + c];
        }
        out[to] = sum;
      }
    }
  }

  @Override
  protected void accumulate(int[] line, int weight, int[] sums) {
    if (filter.arithmetic() == Filter.Arithmetic.LINEAR) {
      addLinear(line, weight, sums);
    } else {
      add(line, weight, sums);
    }
  }

  private static void addLinear(int[] line, int weight, int[] sums) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += (weight * (line[i] >> 4)) >> 16;
    }
  }

  static void add(int[] line, int weight, int[] sums) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += weight * line[i];
    }
  }

  @Override
  protected void finish(int[] sums, Image output, int y) {
    int first = filter.first();
    switch (filter.arithmetic()) {
      case SHIFT, PILLOW -> shift(sums, first, filter.second());
      case LINEAR -> shift(sums, 2, 2);
      case DIVIDE -> {
        int vectors = filter.second() == 0 ? 0 : Filter.inVectors(sums.length);
        float share = Float.intBitsToFloat(filter.second());
        Arrays.setAll(
            sums,
            i -> i < vectors ? (int) Math.rint(sums[i] * share) : (sums[i] + first / 2) / first);
      }
      default -> Arrays.setAll(sums, i -> (int) Math.rint(sums[i] * Float.intBitsToFloat(first)));
    }
    Depth depth = output.shape().depth();
    if (depth != Depth.S32) {
      clamp(sums, depth.saturate(Integer.MIN_VALUE), depth.saturate(Integer.MAX_VALUE));
    }
    Samples.write(sums, output, y);
    Arrays.fill(sums, 0);
  }

  static void shift(int[] sums, int bias, int shift) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] = (sums[i] + bias) >> shift;
    }
  }

  /** By masks, since Java 17 does not vectorise min and max of ints. */
  static void clamp(int[] values, int least, int most) {
    for (int i = 0; i < values.length; i++) {
      int below = values[i] - least;
      values[i] -= below & (below >> 31);
    }
    for (int i = 0; i < values.length; i++) {
      int room = most - values[i];
      values[i] += room & (room >> 31);
    }
  }
}
