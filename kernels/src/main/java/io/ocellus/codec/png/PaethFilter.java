package io.ocellus.codec.png;

import io.ocellus.image.Bytes;
import io.ocellus.image.Image;
import io.ocellus.image.IntPixels;
import io.ocellus.image.Latin1;
import io.ocellus.image.Shape;

/** Puts rows into PNG's sample order (RGB, high byte first) and subtracts Paeth's prediction. */
final class PaethFilter {
  private final Image image;
  private final int pixelBytes;

  private final int[] order;
  private final Latin1 latin1 = new Latin1();

  /** Both rows start with a pixel of zeros. */
  private char[] above;

  private char[] row;

  /** These three are less the sample in the corner. Shorts, so the JIT can tell them from chars. */
  private final short[] left;

  private final short[] up;
  private final short[] own;

  /** Negative where the upper sample beats the left one, and where the corner beats both. */
  private final short[] upLead;

  private final short[] cornerLead;
  private final char[] residues;
  private final byte[] bytes;

  PaethFilter(Image image) {
    int rowBytes = image.shape().rowBytes();
    this.image = image;
    this.pixelBytes = image.shape().pixelBytes();
    this.order = order(image.shape());
    this.above = new char[pixelBytes + rowBytes];
    this.row = new char[above.length];
    this.left = new short[rowBytes];
    this.up = new short[rowBytes];
    this.own = new short[rowBytes];
    this.upLead = new short[rowBytes];
    this.cornerLead = new short[rowBytes];
    this.residues = new char[rowBytes];
    this.bytes = new byte[rowBytes + IntPixels.ROOM];
  }

  /** For each byte of a PNG pixel, where it lies in ours. */
  static int[] order(Shape shape) {
    int channels = shape.channels();
    int sampleBytes = shape.depth().bits() / 8;
    int[] order = new int[shape.pixelBytes()];
    for (int i = 0; i < order.length; i++) {
      int channel = i / sampleBytes;
      int ours = channels > 1 && channel < 3 ? 2 - channel : channel;
      order[i] = (ours + 1) * sampleBytes - 1 - i % sampleBytes;
    }
    return order;
  }

  /** Rows must come in order. It may spill one byte. */
  void apply(int y, byte[] out, int at) {
    char[] done = row;
    row = above;
    above = done;
    latin1.widen(image.data(), y * residues.length, row, pixelBytes, residues.length);
    lessCorner(row, 0, left);
    lessCorner(above, pixelBytes, up);
    lessCorner(row, pixelBytes, own);
    compare();
    subtractBest();
    latin1.narrow(residues, 0, bytes, 0, residues.length);
    reorder(out, at);
  }

  private void lessCorner(char[] samples, int offset, short[] out) {
    char[] corners = above;
    for (int i = 0; i < out.length; i++) {
      out[i] = (short) (samples[offset + i] - corners[i]);
    }
  }

  /** In loops that are short enough for the JIT to vectorise. */
  private void compare() {
    for (int i = 0; i < up.length; i++) {
      upLead[i] = (short) (Math.abs(left[i]) - Math.abs(up[i]));
    }
    for (int i = 0; i < up.length; i++) {
      cornerLead[i] = (short) (left[i] + up[i]);
    }
    for (int i = 0; i < up.length; i++) {
      cornerLead[i] =
          (short) (Math.abs(cornerLead[i]) - Math.abs(up[i]) - (upLead[i] & upLead[i] >> 15));
    }
  }

  private void subtractBest() {
    for (int i = 0; i < up.length; i++) {
      left[i] = (short) (left[i] ^ ((left[i] ^ up[i]) & upLead[i] >> 15));
    }
    for (int i = 0; i < up.length; i++) {
      residues[i] = (char) ((own[i] - left[i] + (left[i] & cornerLead[i] >> 15)) & 0xff);
    }
  }

  private void reorder(byte[] out, int at) {
    if (pixelBytes == 3) {
      for (int x = 0; x < residues.length; x += 3) {
        Bytes.putInt(out, at + x, Integer.reverseBytes(Bytes.getInt(bytes, x)) >> 8);
      }
      return;
    }
    for (int i = 0; i < pixelBytes; i++) {
      for (int x = 0, from = order[i]; x < residues.length; x += pixelBytes) {
        out[at + i + x] = bytes[from + x];
      }
    }
  }

  /** Chooses by masks, since on a photo the branches cannot be predicted. */
  static int predict(int left, int up, int corner) {
    int leftError = Math.abs(up - corner);
    int upError = Math.abs(left - corner);
    int cornerError = Math.abs(left + up - 2 * corner);
    int upWins = (upError - leftError) >> 31;
    int best = left ^ ((left ^ up) & upWins);
    int bestError = leftError ^ ((leftError ^ upError) & upWins);
    return best ^ ((best ^ corner) & ((cornerError - bestError) >> 31));
  }
}
