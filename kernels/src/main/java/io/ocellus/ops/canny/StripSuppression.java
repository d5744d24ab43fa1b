package io.ocellus.ops.canny;

import io.ocellus.image.Bytes;
import io.ocellus.image.Image;
import io.ocellus.image.Latin1;
import io.ocellus.image.Shape;
import java.util.Arrays;

/**
 * Non-maximum suppression of {@link StripGradients}. Every pixel is tested in all four directions,
 * which in vectors costs less than picking out the candidates. A short that stands for a condition
 * is negative where that holds.
 */
final class StripSuppression {
  private final Shape shape;
  private final StripGradients gradients;
  private final int low;
  private final int high;
  private final Latin1 latin1 = new Latin1();

  /** Where a pixel's neighbours lie among the magnitudes, in reading order. */
  private final int[] window = new int[9];

  private final char[] scratch;
  private final short[] condition;
  private final short[] isPeak;

  /** 1 for a weak peak, 2 for a strong one, and else 0. */
  private final byte[] classes;

  StripSuppression(Image image, int low, int high) {
    this.shape = image.shape();
    this.gradients = new StripGradients(image);
    this.low = low;
    this.high = high;
    this.scratch = new char[gradients.lines * gradients.stride];
    this.condition = new short[scratch.length];
    this.isPeak = new short[scratch.length];
    this.classes = new byte[scratch.length + Long.SIZE];
    Arrays.setAll(window, i -> i / 3 * gradients.stride + i % 3);
  }

  void classify(Hysteresis peaks) {
    int end;
    do {
      int top = gradients.next();
      end = Math.min(top + gradients.lines, shape.height());
      findPeaks(gradients.dx, gradients.dy);
      grade();
      for (int y = Math.max(0, top); y < end; y++) {
        pack((y - top) * gradients.stride, y, peaks);
      }
    } while (end < shape.height());
  }

  /** Each direction overrides those before it. Along an axis, a tie with the later pixel counts. */
  private void findPeaks(short[] dx, short[] dy) {
    char[] all = gradients.magnitudes;
    test(all, window[0], window[4], window[8], isPeak);
    signsDiffer(dx, dy, condition);
    override(all, window[2], window[4], window[6], 0, condition, isPeak);
    shallowLimits(dx, scratch);
    isSteep(dx, dy, scratch, condition);
    override(all, window[1], window[4], window[7], 1, condition, isPeak);
    isShallow(dy, scratch, condition);
    override(all, window[3], window[4], window[5], 1, condition, isPeak);
  }

  private static void test(char[] all, int before, int here, int after, short[] isPeak) {
    for (int i = 0; i < isPeak.length; i++) {
      isPeak[i] = (short) ((all[before + i] - all[here + i]) & (all[after + i] - all[here + i]));
    }
  }

  private static void override(
      char[] all, int before, int here, int after, int tie, short[] where, short[] isPeak) {
    for (int i = 0; i < isPeak.length; i++) {
      int thatWay = (all[before + i] - all[here + i]) & (all[after + i] - all[here + i] - tie);
      isPeak[i] = (short) (isPeak[i] ^ ((isPeak[i] ^ thatWay) & where[i]));
    }
  }

  private static void signsDiffer(short[] dx, short[] dy, short[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (short) (dx[i] ^ dy[i]);
    }
  }

  /**
   * |dx| times 2^7 times the tangent of 22.5 degrees, rounded down. The tangent's two bytes are
   * multiplied apart, to stay within 16 bits.
   */
  private static void shallowLimits(short[] dx, char[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (char) (Math.abs(dx[i]) * (Suppression.SHALLOW & 0xff));
    }
    for (int i = 0; i < out.length; i++) {
      out[i] = (char) (Math.abs(dx[i]) * (Suppression.SHALLOW >> 8) + (out[i] >> 8));
    }
  }

  /** The tangent of 67.5 degrees is 2 more. */
  private static void isSteep(short[] dx, short[] dy, char[] limits, short[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (short) ((limits[i] >> 7) + 2 * Math.abs(dx[i]) - Math.abs(dy[i]));
    }
  }

  /** The exact limit is whole only where dx is 0, and a pixel with no gradient is no peak. */
  private static void isShallow(short[] dy, char[] limits, short[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (short) (Math.abs(dy[i]) - (limits[i] >> 7) - 1);
    }
  }

  private void grade() {
    peaksAbove(high, gradients.magnitudes, window[4], isPeak, condition);
    peaksAbove(low, gradients.magnitudes, window[4], isPeak, isPeak);
    countTrue(isPeak, condition, scratch);
    latin1.narrow(scratch, 0, classes, 0, scratch.length);
  }

  private static void peaksAbove(int threshold, char[] all, int here, short[] isPeak, short[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (short) (isPeak[i] & (threshold - all[here + i]));
    }
  }

  private static void countTrue(short[] a, short[] b, char[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (char) (-(a[i] >> 15) - (b[i] >> 15));
    }
  }

  private void pack(int start, int y, Hysteresis peaks) {
    for (int x = 0; x < shape.width(); x += Long.SIZE) {
      long weak = 0;
      long strong = 0;
      for (int i = 0; i < Long.SIZE; i += Long.BYTES) {
        long eight = Bytes.getLong(classes, start + x + i);
        weak |= lowBits(eight) << i;
        strong |= lowBits(eight >>> 1) << i;
      }
      long inside = -1L >>> Math.max(0, x + Long.SIZE - shape.width());
      peaks.addWord(x, y, weak & inside, strong & inside);
    }
  }

  /** The lowest bit of each byte. The product moves that of byte i to bit 56 + i. */
  private static long lowBits(long bytes) {
    return ((bytes & 0x0101010101010101L) * 0x0102040810204080L) >>> 56;
  }
}
