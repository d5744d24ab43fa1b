package io.ocellus.ops.motion;

import static io.ocellus.ops.motion.CornerPeaks.Found.bits;

import java.util.Arrays;

/**
 * Gives {@link CornerPeaks} in order. Few are ever taken, so they are dealt into bins by strength,
 * and a bin is sorted only when its turn comes.
 */
final class StrongestFirst {
  private static final int BIN_BITS = 10;

  /** From the weakest bin to the strongest. Those below {@code left} have not been taken. */
  private final long[] peaks;

  private final int[] starts = new int[1 << BIN_BITS];
  private int left;

  /** The lowest that is sorted. */
  private int bin = starts.length;

  StrongestFirst(long[] all) {
    int greatest = 0;
    int least = Integer.MAX_VALUE;
    for (long peak : all) {
      greatest = Math.max(greatest, bits(peak));
      least = Math.min(least, bits(peak));
    }
    int shift =
        Math.max(0, Integer.SIZE - Integer.numberOfLeadingZeros(greatest - least) - BIN_BITS);
    for (long peak : all) {
      starts[(bits(peak) - least) >> shift]++;
    }
    for (int i = 1; i < starts.length; i++) {
      starts[i] += starts[i - 1];
    }
    this.peaks = new long[all.length];
    for (long peak : all) {
      peaks[--starts[(bits(peak) - least) >> shift]] = peak;
    }
    this.left = all.length;
  }

  boolean hasNext() {
    return left > 0;
  }

  /** Of equal peaks the last pixel comes first, as in OpenCV. */
  int nextPixel() {
    while (bin == starts.length || starts[bin] == left) {
      Arrays.sort(peaks, starts[--bin], left);
    }
    return (int) peaks[--left];
  }
}
