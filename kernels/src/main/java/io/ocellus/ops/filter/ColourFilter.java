package io.ocellus.ops.filter;

import io.ocellus.image.Bytes;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import java.util.Arrays;

/**
 * The linear and Pillow's resizes of three channels of u8. A tap's pixels are gathered as ints, so
 * that all arithmetic is on whole lines of one channel, which the JIT vectorises.
 */
final class ColourFilter extends HostFilter<int[][]> {
  private static final int CHANNELS = 3;

  /** For each tap across, and in that for each pixel. */
  private final int[][] positions;

  private final int[][] weights;
  private final int[] pixels;
  private final boolean isLinear;

  /** Lines with a byte more, so that any pixel can be moved as an int. */
  private final byte[] source;

  private final byte[] target;

  ColourFilter(Filter filter, Image input, Shape output) {
    super(filter, input);
    Taps across = filter.across();
    this.positions = new int[across.count()][output.width()];
    this.weights = new int[across.count()][output.width()];
    for (int k = 0; k < across.count(); k++) {
      for (int x = 0; x < output.width(); x++) {
        positions[k][x] = CHANNELS * across.position(x, k);
        weights[k][x] = across.weight(x, k);
      }
    }
    this.pixels = new int[output.width()];
    this.isLinear = filter.arithmetic() == Filter.Arithmetic.LINEAR;
    this.source = new byte[input.shape().lineSamples() + 1];
    this.target = new byte[output.lineSamples() + 1];
  }

  /** Very short lines would be mostly the overhead of their loops. */
  static boolean suits(Shape output) {
    return output.channels() == CHANNELS && output.width() >= 32;
  }

  @Override
  protected int[][] newLine(int samples) {
    return new int[CHANNELS][samples / CHANNELS];
  }

  @Override
  protected void filterAcross(int line, int[][] out) {
    System.arraycopy(input.data(), line * (source.length - 1), source, 0, source.length - 1);
    for (int[] channel : out) {
      Arrays.fill(channel, 0);
    }
    for (int k = 0; k < positions.length; k++) {
      gather(source, positions[k], pixels);
      for (int c = 0; c < CHANNELS; c++) {
        addWeighed(pixels, Byte.SIZE * c, weights[k], out[c]);
      }
    }
    for (int c = 0; c < CHANNELS && !isLinear; c++) {
      IntegerFilter.shift(out[c], filter.first(), filter.second());
      IntegerFilter.clamp(out[c], 0, 255);
    }
  }

  @Override
  protected void accumulate(int[][] line, int weight, int[][] sums) {
    for (int c = 0; c < CHANNELS; c++) {
      if (isLinear) {
        IntegerFilter.addLinear(line[c], weight, sums[c]);
      } else {
        IntegerFilter.add(line[c], weight, sums[c]);
      }
    }
  }

  @Override
  protected void finish(int[][] sums, Image output, int y) {
    for (int[] channel : sums) {
      IntegerFilter.shift(channel, isLinear ? 2 : filter.first(), isLinear ? 2 : filter.second());
      if (!isLinear) {
        IntegerFilter.clamp(channel, 0, 255);
      }
    }
    join(sums[0], sums[1], sums[2], pixels);
    scatter(pixels, target);
    System.arraycopy(target, 0, output.data(), y * (target.length - 1), target.length - 1);
    for (int[] channel : sums) {
      Arrays.fill(channel, 0);
    }
  }

  private static void gather(byte[] line, int[] positions, int[] pixels) {
    for (int x = 0; x < pixels.length; x++) {
      pixels[x] = Bytes.getInt(line, positions[x]);
    }
  }

  private static void addWeighed(int[] pixels, int shift, int[] weights, int[] sums) {
    for (int x = 0; x < sums.length; x++) {
      sums[x] += weights[x] * (pixels[x] >> shift & 0xff);
    }
  }

  private static void join(int[] blue, int[] green, int[] red, int[] pixels) {
    for (int x = 0; x < pixels.length; x++) {
      pixels[x] = blue[x] | green[x] << 8 | red[x] << 16;
    }
  }

  private static void scatter(int[] pixels, byte[] line) {
    for (int x = 0; x < pixels.length; x++) {
      Bytes.putInt(line, CHANNELS * x, pixels[x]);
    }
  }
}
