package io.ocellus.ops.hash;

import io.ocellus.image.Image;
import io.ocellus.image.Samples;
import java.util.Arrays;

/**
 * The low frequencies of a square's cosine transform. It is in integers, so that a frequency which
 * the picture lacks is exactly zero.
 */
final class Spectrum {
  private final int side;
  private final int lowest;
  private final int count;
  private final long divisor;
  private final long[] cosines;

  /**
   * @param count how many frequencies it keeps on each axis, from the lowest
   * @param droppedBits between the two passes, so that the sums fit a long
   */
  Spectrum(int side, int lowest, int count, int cosineBits, int droppedBits) {
    this.side = side;
    this.lowest = lowest;
    this.count = count;
    this.divisor = 1L << droppedBits;
    this.cosines = new long[count * side];
    Arrays.setAll(
        cosines,
        i -> {
          int frequency = lowest + i / side;
          double angle = Math.PI * (2 * (i % side) + 1) * frequency / (2 * side);
          return (long) Math.rint(Math.scalb(StrictMath.cos(angle), cosineBits));
        });
  }

  /** A line of terms for each vertical frequency. */
  long[] of(Image gray) {
    long[] terms = new long[count * count];
    int[] line = new int[side];
    // A cosine mirrors itself about the middle, with the other sign if its frequency is odd.
    long[][] folded = new long[2][side / 2];
    for (int y = 0; y < side; y++) {
      Samples.read(gray, y, line, 0);
      for (int x = 0; x < side / 2; x++) {
        folded[0][x] = (long) line[x] + line[side - 1 - x];
        folded[1][x] = (long) line[x] - line[side - 1 - x];
      }
      for (int u = 0; u < count; u++) {
        long[] half = folded[(lowest + u) % 2];
        long across = 0;
        for (int x = 0; x < half.length; x++) {
          across += cosines[u * side + x] * half[x];
        }
        across /= divisor;
        for (int v = 0; v < count; v++) {
          terms[v * count + u] += cosines[v * side + y] * across;
        }
      }
    }
    return terms;
  }
}
