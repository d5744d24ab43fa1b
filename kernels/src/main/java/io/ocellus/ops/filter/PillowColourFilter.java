package io.ocellus.ops.filter;

import io.ocellus.image.Image;
import java.util.Arrays;

/** Pillow's resizes of three channels of u8. */
final class PillowColourFilter extends HostFilter<int[][]> {
  private final ColourLines lines;
  private final int[] pixels;

  PillowColourFilter(Filter filter, Image input) {
    super(filter, input);
    this.lines = new ColourLines(filter.across(), input);
    this.pixels = new int[lines.width];
  }

  @Override
  protected int[][] newLine(int samples) {
    return new int[channels][lines.width];
  }

  @Override
  protected void filterAcross(int line, int[][] out) {
    lines.load(line);
    clear(out);
    for (int k = 0; k < filter.across().count(); k++) {
      lines.gather(k, pixels);
      for (int c = 0; c < channels; c++) {
        addWeighed(pixels, Byte.SIZE * c, lines.weights(k), out[c]);
      }
    }
    round(out);
  }

  @Override
  protected void accumulate(int[][] line, int weight, int[][] sums) {
    for (int c = 0; c < channels; c++) {
      IntegerFilter.add(line[c], weight, sums[c]);
    }
  }

  @Override
  protected void finish(int[][] sums, Image output, int y) {
    round(sums);
    join(sums[0], sums[1], sums[2], pixels);
    lines.write(pixels, output, y);
    clear(sums);
  }

  private void round(int[][] sums) {
    for (int[] channel : sums) {
      IntegerFilter.shift(channel, filter.first(), filter.second());
      IntegerFilter.clamp(channel, 0, 255);
    }
  }

  private static void clear(int[][] sums) {
    for (int[] channel : sums) {
      Arrays.fill(channel, 0);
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
}
