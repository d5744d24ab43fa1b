package io.ocellus.spark.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Parquet's small whole numbers, as runs of one value or of packed bits. */
final class Runs {
  private final ByteBuffer in;
  private final int width;
  private long left;
  private boolean isPacked;
  private long bits;
  private int bitCount;

  Runs(byte[] bytes, int width) throws IOException {
    if (width < 0 || width >= Integer.SIZE) {
      throw new IOException("numbers of %d bits".formatted(width));
    }
    this.in = ByteBuffer.wrap(bytes);
    this.width = width;
  }

  /** Throws an unchecked exception past the end. */
  int next() {
    while (left == 0) {
      startRun();
    }
    left--;
    if (!isPacked) {
      return Math.toIntExact(bits);
    }
    load();
    int value = (int) (bits & ((1L << width) - 1));
    bits >>>= width;
    bitCount -= width;
    return value;
  }

  private void startRun() {
    long header = 0;
    for (int shift = 0, part = 0x80; part >= 0x80; shift += 7) {
      part = in.get() & 0xff;
      header |= (long) (part & 0x7f) << shift;
    }
    isPacked = (header & 1) != 0;
    left = (long) Math.toIntExact(header >>> 1) * (isPacked ? Byte.SIZE : 1);
    bits = 0;
    bitCount = 0;
    if (!isPacked) {
      load();
    }
  }

  private void load() {
    for (; bitCount < width; bitCount += Byte.SIZE) {
      bits |= (in.get() & 0xffL) << bitCount;
    }
  }
}
