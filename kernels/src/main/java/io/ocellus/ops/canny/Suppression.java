package io.ocellus.ops.canny;

import java.util.Arrays;

/** Non-maximum suppression on the host. It does not branch on pixels, which cannot be predicted. */
final class Suppression {
  /** 2^15 times the tangents of 22.5 and 67.5 degrees. */
  static final int SHALLOW = 13573;

  private static final int STEEP = 79109;

  private final Gradients gradients;
  private final int low;
  private final int high;
  private final int length;

  /** The magnitudes of the lines above, here and below, one after the other. */
  private final int[] magnitudes;

  private final int[] candidates;

  Suppression(Gradients gradients, int low, int high) {
    this.gradients = gradients;
    this.low = low;
    this.high = high;
    this.length = gradients.shape().width() + 2;
    this.magnitudes = new int[3 * length];
    this.candidates = new int[length];
  }

  void classify(Hysteresis peaks) {
    int height = gradients.shape().height();
    Gradients.Line here = new Gradients.Line(length);
    Gradients.Line below = new Gradients.Line(length);
    gradients.next(here);
    System.arraycopy(here.magnitude(), 0, magnitudes, 2 * length, length);
    for (int y = 0; y < height; y++) {
      if (y + 1 < height) {
        gradients.next(below);
      } else {
        Arrays.fill(below.magnitude(), 0);
      }
      System.arraycopy(magnitudes, length, magnitudes, 0, 2 * length);
      System.arraycopy(below.magnitude(), 0, magnitudes, 2 * length, length);
      int count = keepPeaks(here, findCandidates(here.magnitude()));
      for (int i = 0; i < count; i++) {
        peaks.add(candidates[i] - 1, y, (high - here.magnitude()[candidates[i]]) >>> 31);
      }
      Gradients.Line done = here;
      here = below;
      below = done;
    }
  }

  private int findCandidates(int[] magnitude) {
    int count = 0;
    for (int i = 0; i < magnitude.length; i++) {
      candidates[count] = i;
      count += (low - magnitude[i]) >>> 31;
    }
    return count;
  }

  private int keepPeaks(Gradients.Line line, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int at = candidates[i];
      int dx = line.dx()[at];
      int dy = line.dy()[at];
      int y = Math.abs(dy) << 15;
      int alongX = (y - SHALLOW * Math.abs(dx)) >> 31;
      int alongY = (STEEP * Math.abs(dx) - y) >> 31;
      int sideways = ((dx ^ dy) >> 31 & ~alongX) | 1;
      int step = (length & ~alongX) + (sideways & ~alongY);
      int magnitude = magnitudes[length + at];
      int before = magnitudes[length + at - step];
      // Along an axis, a tie with the later neighbour still counts.
      int after = magnitudes[length + at + step] + (alongX | alongY);
      candidates[kept] = at;
      kept += ((before - magnitude) & (after - magnitude)) >>> 31;
    }
    return kept;
  }
}
