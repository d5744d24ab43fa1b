package io.ocellus.ops.canny;

import io.ocellus.image.Image;
import io.ocellus.image.Samples;
import io.ocellus.image.Shape;

/**
 * Canny's gradients on the host, line by line from the top.
 *
 * <p>Java 17 vectorises a loop only if it is short and uses one index for all its arrays, so
 * neighbours come from shifted copies. The larger Sobel filters are the 3x3 one after one or two
 * rounds of [1 2 1] on each axis.
 */
final class Gradients {
  /** Pixel x is at index x + 1, and the magnitudes at both ends are zero. */
  record Line(int[] dx, int[] dy, int[] magnitude) {
    Line(int length) {
      this(new int[length], new int[length], new int[length]);
    }
  }

  private final Image image;
  private final int aperture;
  private final boolean l2;
  private final int channels;
  private final int[] source;
  private final int[] middle;
  private final int[] right;

  /** The window's lines after the horizontal pass, as rings. */
  private final int[][] derived;

  private final int[][] smoothed;
  private final int[][] spare;
  private final Line allChannels;
  private int linesFiltered;

  Gradients(Image image, int aperture, boolean l2) {
    this.image = image;
    this.aperture = aperture;
    this.l2 = l2;
    this.channels = image.shape().channels();
    int samples = (image.shape().width() + 2) * channels;
    this.source = new int[samples + (aperture - 1) * channels];
    this.middle = new int[source.length];
    this.right = new int[source.length];
    this.derived = new int[aperture][samples];
    this.smoothed = new int[aperture][samples];
    this.spare = new int[aperture - 2][samples];
    this.allChannels = new Line(samples);
    for (int i = 1; i < aperture; i++) {
      filterNextLine();
    }
  }

  Shape shape() {
    return image.shape();
  }

  void next(Line line) {
    filterNextLine();
    Line all = channels == 1 ? line : allChannels;
    int[][] lines = threeLines(derived);
    smooth(lines[0], lines[1], lines[2], all.dx());
    lines = threeLines(smoothed);
    subtract(lines[2], lines[0], all.dy());
    if (aperture == 7) {
      divideBy16(all.dx());
      divideBy16(all.dy());
    }
    if (l2) {
      sumSquares(all.dx(), all.dy(), all.magnitude());
    } else {
      sumAbsolutes(all.dx(), all.dy(), all.magnitude());
    }
    if (channels > 1) {
      keepStrongestChannel(line);
    }
    line.magnitude()[0] = 0;
    line.magnitude()[line.magnitude().length - 1] = 0;
  }

  private void filterNextLine() {
    int y = Math.max(0, Math.min(linesFiltered - aperture / 2, image.shape().height() - 1));
    int margin = (aperture / 2 + 1) * channels;
    Samples.read(image, y, source, margin);
    for (int i = 1; i <= margin; i++) {
      source[margin - i] = source[margin - i + channels];
      source[source.length - margin + i - 1] = source[source.length - margin + i - 1 - channels];
    }
    shiftSource();
    for (int taps = aperture; taps > 3; taps -= 2) {
      smooth(source, middle, right, source);
      shiftSource();
    }
    int slot = linesFiltered++ % aperture;
    smooth(source, middle, right, smoothed[slot]);
    subtract(right, source, derived[slot]);
  }

  private void shiftSource() {
    System.arraycopy(source, channels, middle, 0, source.length - channels);
    System.arraycopy(source, 2 * channels, right, 0, source.length - 2 * channels);
  }

  /** Smooths a ring's lines until the first three stand for the whole window. */
  private int[][] threeLines(int[][] ring) {
    int[][] lines = new int[aperture][];
    for (int i = 0; i < aperture; i++) {
      lines[i] = ring[(linesFiltered + i) % aperture];
    }
    for (int count = aperture; count > 3; count -= 2) {
      for (int i = 0; i < count - 2; i++) {
        smooth(lines[i], lines[i + 1], lines[i + 2], spare[i]);
        lines[i] = spare[i];
      }
    }
    return lines;
  }

  private void keepStrongestChannel(Line line) {
    int[] magnitudes = allChannels.magnitude();
    for (int x = 0; x < line.magnitude().length; x++) {
      int best = x * channels;
      for (int i = best + 1; i < (x + 1) * channels; i++) {
        best += (i - best) & ((magnitudes[best] - magnitudes[i]) >> 31);
      }
      line.dx()[x] = allChannels.dx()[best];
      line.dy()[x] = allChannels.dy()[best];
      line.magnitude()[x] = magnitudes[best];
    }
  }

  private static void smooth(int[] a, int[] b, int[] c, int[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = a[i] + 2 * b[i] + c[i];
    }
  }

  private static void subtract(int[] a, int[] b, int[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = a[i] - b[i];
    }
  }

  /** Halves round to even. */
  private static void divideBy16(int[] values) {
    for (int i = 0; i < values.length; i++) {
      values[i] = (values[i] + 7 + ((values[i] >> 4) & 1)) >> 4;
    }
  }

  private static void sumSquares(int[] a, int[] b, int[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = a[i] * a[i] + b[i] * b[i];
    }
  }

  private static void sumAbsolutes(int[] a, int[] b, int[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = Math.abs(a[i]) + Math.abs(b[i]);
    }
  }
}
