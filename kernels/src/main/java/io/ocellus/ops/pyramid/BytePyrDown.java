package io.ocellus.ops.pyramid;

import io.ocellus.image.Border;
import io.ocellus.image.Bytes;
import io.ocellus.image.Image;
import io.ocellus.image.IntPixels;
import io.ocellus.image.Latin1;
import java.util.Arrays;

/**
 * {@link PyrDown} of u8 on the host. Its sums fit 16 bits, so it blurs every pixel of a line in
 * vectors and then drops every other one.
 */
final class BytePyrDown {
  private final Image input;
  private final int channels;
  private final Latin1 latin1 = new Latin1();
  private final char[][] lines;

  /** With two more pixels at each end. Shorts, so that the JIT can tell them from the chars. */
  private final short[] sums;

  /** Of each tap across. The JIT vectorises no reads that it knows to be a constant apart. */
  private final int[] offsets = new int[PyrDown.TAPS];

  private final char[] blurred;
  private final byte[] bytes;

  BytePyrDown(Image input) {
    int samples = input.shape().lineSamples();
    this.input = input;
    this.channels = input.shape().channels();
    this.lines = new char[PyrDown.TAPS][samples];
    this.sums = new short[samples + (PyrDown.TAPS - 1) * channels];
    this.blurred = new char[samples];
    this.bytes = new byte[samples + IntPixels.ROOM];
    Arrays.setAll(offsets, tap -> tap * channels);
  }

  void run(Image output) {
    int width = input.shape().width();
    int outputBytes = output.shape().rowBytes();
    byte[] halved = new byte[outputBytes + IntPixels.ROOM];
    int next = -2;
    for (int y = 0; y < output.shape().height(); y++) {
      for (; next <= 2 * y + 2; next++) {
        int from = Border.REFLECT101.index(next, input.shape().height()) * blurred.length;
        latin1.widen(input.data(), from, line(next), 0, blurred.length);
      }
      blurDown(2 * y);
      for (int x : new int[] {-2, -1, width, width + 1}) {
        int from = Border.REFLECT101.index(x, width);
        System.arraycopy(sums, (from + 2) * channels, sums, (x + 2) * channels, channels);
      }
      blurAcross();
      latin1.narrow(blurred, 0, bytes, 0, blurred.length);
      halve(halved, outputBytes);
      System.arraycopy(halved, 0, output.data(), y * outputBytes, outputBytes);
    }
  }

  private char[] line(int y) {
    return lines[(y + 2) % PyrDown.TAPS];
  }

  private void blurDown(int y) {
    smooth(line(y - 2), line(y), line(y + 2), sums, offsets[2]);
    addInner(line(y - 1), line(y), line(y + 1), sums, offsets[2]);
  }

  private static void smooth(char[] a, char[] c, char[] e, short[] out, int start) {
    for (int i = 0; i < a.length; i++) {
      out[start + i] = (short) (a[i] + 2 * c[i] + e[i]);
    }
  }

  private static void addInner(char[] b, char[] c, char[] d, short[] out, int start) {
    for (int i = 0; i < b.length; i++) {
      out[start + i] = (short) (out[start + i] + 4 * (b[i] + c[i] + d[i]));
    }
  }

  private void blurAcross() {
    smooth(sums, offsets[0], offsets[2], offsets[4], blurred);
    addInner(sums, offsets[1], offsets[2], offsets[3], blurred);
    scale(blurred);
  }

  private static void smooth(short[] sums, int a, int c, int e, char[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (char) (sums[a + i] + 2 * sums[c + i] + sums[e + i]);
    }
  }

  private static void addInner(short[] sums, int b, int c, int d, char[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (char) (out[i] + 4 * (sums[b + i] + sums[c + i] + sums[d + i] + 32));
    }
  }

  private static void scale(char[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (char) (out[i] >> 8);
    }
  }

  private void halve(byte[] halved, int count) {
    for (int at = 0; at < count; at += channels) {
      Bytes.putInt(halved, at, Bytes.getInt(bytes, 2 * at));
    }
  }
}
