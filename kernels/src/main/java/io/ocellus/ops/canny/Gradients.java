package io.ocellus.ops.canny;

import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Canny's gradients on the host, line by line from the top, where they are too large for {@link
 * StripGradients}.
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
  private final int channel;
  private final int[] source;
  private final int[] middle;
  private final int[] right;

  /** The window's lines after the horizontal pass, as rings. */
  private final int[][] derived;

  private final int[][] smoothed;
  private final int[][] spare;

  /** The same for the channels after this one, if there are any. */
  private final @Nullable Gradients others;

  private final Line ofOthers;
  private int linesFiltered;

  Gradients(Image image, int aperture, boolean l2) {
    this(image, aperture, l2, 0);
  }

  private Gradients(Image image, int aperture, boolean l2, int channel) {
    this.image = image;
    this.aperture = aperture;
    this.l2 = l2;
    this.channel = channel;
    int samples = image.shape().width() + 2;
    this.source = new int[samples + aperture - 1];
    this.middle = new int[source.length];
    this.right = new int[source.length];
    this.derived = new int[aperture][samples];
    this.smoothed = new int[aperture][samples];
    this.spare = new int[aperture - 2][samples];
    this.others =
        channel + 1 < image.shape().channels()
            ? new Gradients(image, aperture, l2, channel + 1)
            : null;
    this.ofOthers = new Line(others == null ? 0 : samples);
    for (int i = 1; i < aperture; i++) {
      filterNextLine();
    }
  }

  Shape shape() {
    return image.shape();
  }

  void next(Line line) {
    filterNextLine();

    int[][] lines = threeLines(derived);
    smooth(lines[0], lines[1], lines[2], line.dx());
    lines = threeLines(smoothed);
    subtract(lines[2], lines[0], line.dy());
    if (aperture == 7) {
      divideBy16(line.dx());
      divideBy16(line.dy());
    }
    if (l2) {
      sumSquares(line.dx(), line.dy(), line.magnitude());
    } else {
      sumAbsolutes(line.dx(), line.dy(), line.magnitude());
    }
    if (others != null) {
      others.next(ofOthers);
      keepStronger(line, ofOthers);
    }
    line.magnitude()[0] = 0;
    line.magnitude()[line.magnitude().length - 1] = 0;
  }

  private void filterNextLine() {
    int y = Math.max(0, Math.min(linesFiltered - aperture / 2, image.shape().height() - 1));
    int margin = aperture / 2 + 1;
    int width = image.shape().width();
    read(
        image.data(),
        y * image.shape().rowBytes() + channel,
        image.shape().channels(),
        margin,
        margin + width);
    Arrays.fill(source, 0, margin, source[margin]);
    Arrays.fill(source, margin + width, source.length, source[margin + width - 1]);
    shiftSource();
    for (int taps = aperture; taps > 3; taps -= 2) {
      smooth(source, middle, right, source);
      shiftSource();
    }
    int slot = linesFiltered++ % aperture;
    smooth(source, middle, right, smoothed[slot]);
    subtract(right, source, derived[slot]);
  }

  private void read(byte[] data, int start, int step, int first, int end) {
    if (step == 1) {
      for (int i = first, offset = start - first; i < end; i++) {
        source[i] = data[offset + i] & 0xff;
      }
    } else {
      for (int i = first, at = start; i < end; i++, at += step) {
        source[i] = data[at] & 0xff;
      }
    }
  }

  private void shiftSource() {
    System.arraycopy(source, 1, middle, 0, source.length - 1);
    System.arraycopy(source, 2, right, 0, source.length - 2);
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

  /** Of equals, the earlier channel stays. */
  private static void keepStronger(Line line, Line later) {
    choose(line.dx(), later.dx(), line.magnitude(), later.magnitude());
    choose(line.dy(), later.dy(), line.magnitude(), later.magnitude());
    choose(line.magnitude(), later.magnitude(), line.magnitude(), later.magnitude());
  }

  private static void choose(int[] values, int[] others, int[] strength, int[] othersStrength) {
    for (int i = 0; i < values.length; i++) {
      values[i] ^= (values[i] ^ others[i]) & ((strength[i] - othersStrength[i]) >> 31);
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
