package io.ocellus.ops.canny;

import io.ocellus.image.Image;
import java.util.Arrays;

/**
 * The 3x3 gradients and their L1 magnitudes, which fit 16 bits, for a strip of lines that moves
 * down the picture.
 *
 * <p>A strip's lines lie end to end, since a loop's first and last few steps are not vectorised.
 * Loops that read neighbours go from chars to shorts or back: the JIT then knows that the arrays do
 * not overlap, and only then does it vectorise reads at an offset. The offsets come from a table,
 * since it gives up where it sees that they differ by a constant.
 */
final class StripGradients {
  /** So that a strip's arrays stay in the first cache. */
  private static final int STRIP_PIXELS = 2048;

  /** From line to line: the width and a border of two. */
  final int stride;

  final int lines;

  /** Of the strip and the line below. */
  final short[] dx;

  final short[] dy;

  /** A zero, the line above, the strip and the line below. Those outside the picture are zero. */
  final char[] magnitudes;

  private final Image image;
  private final int width;
  private final ChannelSplitter splitter;

  /** For each channel, the strip and two lines below, between copies of their outer pixels. */
  private final char[][] sources;

  /** Where a pixel's neighbours lie in a source, in reading order. */
  private final int[] window = new int[9];

  private final short[] otherDx;
  private final short[] otherDy;
  private final short[] lead;

  /** The strip's first line. It starts above the picture, to fill the lines that are carried on. */
  private int top;

  StripGradients(Image image) {
    this.image = image;
    this.width = image.shape().width();
    this.stride = width + 2;
    this.lines = Math.max(1, Math.min(STRIP_PIXELS / stride, image.shape().height() + 3));
    this.dx = new short[(lines + 1) * stride];
    this.dy = new short[dx.length];
    this.magnitudes = new char[(lines + 2) * stride + 2];
    this.sources = new char[image.shape().channels()][magnitudes.length];
    this.otherDx = new short[sources.length > 1 ? dx.length : 0];
    this.otherDy = new short[otherDx.length];
    this.lead = new short[otherDx.length];
    this.splitter = new ChannelSplitter(image);
    this.top = -3 - lines;
    Arrays.setAll(window, i -> (i / 3 - 1) * stride + i % 3);
  }

  /** Moves to the next strip, and returns the number of its first line. */
  int next() {
    top += lines;
    int passed = lines * stride;
    for (char[] source : sources) {
      System.arraycopy(source, passed, source, 0, 2 * stride);
    }
    System.arraycopy(dx, passed, dx, 0, stride);
    System.arraycopy(dy, passed, dy, 0, stride);
    System.arraycopy(magnitudes, 1 + passed, magnitudes, 1, 2 * stride);
    for (int line = 2; line < lines + 2; line++) {
      read(Math.max(0, Math.min(top + line, image.shape().height() - 1)), line * stride + 1);
    }
    derive(sources[0], dx, dy);
    for (int c = 1; c < sources.length; c++) {
      derive(sources[c], otherDx, otherDy);
      compare(stride, dx, dy, otherDx, otherDy, lead);
      replaceWhereBehind(stride, dx, otherDx, lead);
      replaceWhereBehind(stride, dy, otherDy, lead);
    }
    sumAbsolutes(stride, dx, dy, magnitudes, window[7]);
    for (int line = 1; line <= lines; line++) {
      int start = 1 + (line + 1) * stride;
      boolean isInside = top + line >= 0 && top + line < image.shape().height();
      Arrays.fill(magnitudes, isInside ? start + width : start, start + stride, (char) 0);
    }
    return top;
  }

  private void read(int y, int to) {
    splitter.read(y, sources, to);
    for (char[] source : sources) {
      source[to - 1] = source[to];
      source[to + width] = source[to + width - 1];
    }
  }

  private void derive(char[] source, short[] across, short[] down) {
    smooth(stride, source, window[2], window[5], window[8], across);
    subtractSmoothed(stride, source, window[0], window[3], window[6], across);
    smooth(stride, source, window[6], window[7], window[8], down);
    subtractSmoothed(stride, source, window[0], window[1], window[2], down);
  }

  private static void smooth(int from, char[] source, int a, int b, int c, short[] out) {
    for (int i = from; i < out.length; i++) {
      out[i] = (short) (source[a + i] + 2 * source[b + i] + source[c + i]);
    }
  }

  private static void subtractSmoothed(int from, char[] source, int a, int b, int c, short[] out) {
    for (int i = from; i < out.length; i++) {
      out[i] = (short) (out[i] - (source[a + i] + 2 * source[b + i] + source[c + i]));
    }
  }

  private static void compare(int from, short[] a, short[] b, short[] c, short[] d, short[] lead) {
    for (int i = from; i < lead.length; i++) {
      lead[i] = (short) (Math.abs(a[i]) + Math.abs(b[i]) - Math.abs(c[i]) - Math.abs(d[i]));
    }
  }

  /** Of equals, the earlier channel stays. */
  private static void replaceWhereBehind(int from, short[] values, short[] others, short[] lead) {
    for (int i = from; i < values.length; i++) {
      values[i] = (short) (values[i] ^ ((values[i] ^ others[i]) & (lead[i] >> 15)));
    }
  }

  private static void sumAbsolutes(int from, short[] a, short[] b, char[] out, int offset) {
    for (int i = from; i < a.length; i++) {
      out[offset + i] = (char) (Math.abs(a[i]) + Math.abs(b[i]));
    }
  }
}
