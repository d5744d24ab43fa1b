package io.ocellus.codec;

/** Samples of 1 to 16 bits that follow each other, highest bit first. */
public final class PackedBits {
  private PackedBits() {}

  public static void read(byte[] bytes, int offset, int bits, int[] samples) {
    int window = 0;
    int held = 0;
    for (int i = 0, at = offset; i < samples.length; i++) {
      for (; held < bits; held += 8) {
        window = window << 8 | (bytes[at++] & 0xff);
      }
      held -= bits;
      samples[i] = (window >>> held) & ((1 << bits) - 1);
    }
  }
}
