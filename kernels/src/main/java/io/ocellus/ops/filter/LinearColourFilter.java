package io.ocellus.ops.filter;

import io.ocellus.image.Image;

/**
 * OpenCV's linear resize of three channels of u8. Each pass takes both of its taps in one loop, and
 * the lines of those down are the same or neighbours.
 */
final class LinearColourFilter {
  private final Taps down;
  private final ColourLines lines;
  private final int[] left;
  private final int[] right;
  private final int[] pixels;

  /** The last even and the last odd line after the pass across, by channel. */
  private final int[][][] kept;

  private final int[] keptLines = {-1, -1};

  LinearColourFilter(Filter filter, Image input) {
    this.down = filter.down();
    this.lines = new ColourLines(filter.across(), input);
    this.left = new int[lines.width];
    this.right = new int[lines.width];
    this.pixels = new int[lines.width];
    this.kept = new int[2][ColourLines.CHANNELS][lines.width];
  }

  void run(Image output) {
    for (int y = 0; y < output.shape().height(); y++) {
      int[][] upper = filtered(down.position(y, 0));
      int[][] lower = filtered(down.position(y, 1));
      for (int c = ColourLines.CHANNELS - 1; c >= 0; c--) {
        pushBlended(upper[c], down.weight(y, 0), lower[c], down.weight(y, 1), pixels);
      }
      lines.write(pixels, output, y);
    }
  }

  private int[][] filtered(int line) {
    int[][] channels = kept[line % 2];
    if (keptLines[line % 2] != line) {
      keptLines[line % 2] = line;
      lines.load(line);
      lines.gather(0, left);
      lines.gather(1, right);
      for (int c = 0; c < ColourLines.CHANNELS; c++) {
        blend(left, lines.weights(0), right, lines.weights(1), Byte.SIZE * c, channels[c]);
      }
    }
    return channels;
  }

  private static void blend(int[] a, int[] ofA, int[] b, int[] ofB, int shift, int[] out) {
    for (int x = 0; x < out.length; x++) {
      out[x] = (ofA[x] * (a[x] >> shift & 0xff) + ofB[x] * (b[x] >> shift & 0xff)) >> 4;
    }
  }

  /** Shifts a channel into each pixel's lowest byte. */
  private static void pushBlended(int[] a, int ofA, int[] b, int ofB, int[] pixels) {
    for (int x = 0; x < pixels.length; x++) {
      pixels[x] = pixels[x] << 8 | ((ofA * a[x] >> 16) + (ofB * b[x] >> 16) + 2) >> 2;
    }
  }
}
