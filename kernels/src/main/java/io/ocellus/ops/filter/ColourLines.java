package io.ocellus.ops.filter;

import io.ocellus.image.Image;
import io.ocellus.image.IntPixels;
import io.ocellus.image.Shape;

/**
 * Reads and writes the lines of a resize of three channels of u8. A tap's pixels are gathered as
 * ints, so that all arithmetic is on whole lines of one channel, which the JIT vectorises.
 */
final class ColourLines {
  static final int CHANNELS = 3;

  /** Of the output. */
  final int width;

  private final Image input;

  /** For each tap across, and in that for each pixel. */
  private final int[][] offsets;

  private final int[][] weights;
  private final byte[] source;
  private final byte[] target;

  ColourLines(Taps across, Image input) {
    this.width = across.entries().length / (2 * across.count());
    this.input = input;
    this.offsets = new int[across.count()][width];
    this.weights = new int[across.count()][width];
    for (int k = 0; k < across.count(); k++) {
      for (int x = 0; x < width; x++) {
        offsets[k][x] = CHANNELS * across.position(x, k);
        weights[k][x] = across.weight(x, k);
      }
    }
    this.source = new byte[input.shape().rowBytes() + IntPixels.ROOM];
    this.target = new byte[CHANNELS * width + IntPixels.ROOM];
  }

  /** Very short lines would be mostly the overhead of their loops. */
  static boolean suit(Shape output) {
    return output.channels() == CHANNELS && output.width() >= 32;
  }

  void load(int line) {
    int bytes = source.length - IntPixels.ROOM;
    System.arraycopy(input.data(), line * bytes, source, 0, bytes);
  }

  /** From the line that was loaded last. */
  void gather(int tap, int[] pixels) {
    IntPixels.gather(source, offsets[tap], pixels);
  }

  int[] weights(int tap) {
    return weights[tap];
  }

  void write(int[] pixels, Image output, int y) {
    IntPixels.scatter(pixels, target, 0, CHANNELS);
    System.arraycopy(target, 0, output.data(), y * CHANNELS * width, CHANNELS * width);
  }
}
