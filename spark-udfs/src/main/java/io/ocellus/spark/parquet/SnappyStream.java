package io.ocellus.spark.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/**
 * Unpacks one block of Snappy as it is read. The libraries take a page whole, twice over, and pages
 * of images have tens or hundreds of megabytes.
 */
final class SnappyStream extends InputStream {
  /** As far back as the usual encoders reach. A copy from further back is an error here. */
  private static final int HISTORY = 1 << 16;

  private static final int LONGEST_COPY = 64;
  private static final int LONGEST_TAG = 5;
  private static final int LONGEST_SHORT_LITERAL = 60;

  private final byte[] packed = new byte[1 << 16];
  private final byte[] window = new byte[4 * HISTORY];
  private InputStream in = InputStream.nullInputStream();
  private int packedAt;
  private int packedEnd;
  private int at;
  private int end;
  private long left;
  private long literal;

  /** Goes on to another block, which is all of this stream. */
  void start(InputStream block) throws IOException {
    in = block;
    packedAt = packedEnd = at = end = 0;
    left = literal = 0;
    refill();
    for (int shift = 0, part = 0x80; part >= 0x80; shift += 7) {
      part = (int) number(1);
      left |= (long) (part & 0x7f) << shift;
    }
  }

  @Override
  public int read() throws IOException {
    return at < end || unpack() ? window[at++] & 0xff : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (at == end && !unpack()) {
      return -1;
    }
    int count = Math.min(length, end - at);
    System.arraycopy(window, at, bytes, offset, count);
    at += count;
    return count;
  }

  /** Says no at the block's end. */
  private boolean unpack() throws IOException {
    if (end > HISTORY) {
      System.arraycopy(window, end - HISTORY, window, 0, HISTORY);
      at = end = HISTORY;
    }
    while (left > 0 && end < window.length - LONGEST_COPY) {
      if (packedEnd - packedAt < LONGEST_TAG) {
        refill();
      }
      if (literal > 0) {
        takeLiteral();
      } else {
        takeTag();
      }
    }
    if (left != 0 ? left < 0 : literal > 0 || packedAt < packedEnd) {
      throw new IOException("a block of Snappy is longer than it says");
    }
    return at < end;
  }

  private void takeTag() throws IOException {
    int tag = (int) number(1);
    int length = (tag >> 2) + 1;
    switch (tag & 3) {
      case 0 ->
          literal =
              length <= LONGEST_SHORT_LITERAL ? length : number(length - LONGEST_SHORT_LITERAL) + 1;
      case 1 -> copy(4 + (tag >> 2 & 7), (tag >> 5) << Byte.SIZE | number(1));
      case 2 -> copy(length, number(Short.BYTES));
      default -> copy(length, number(Integer.BYTES));
    }
  }

  private void takeLiteral() throws IOException {
    int count = (int) Math.min(literal, Math.min(packedEnd - packedAt, window.length - end));
    if (count == 0) {
      throw new EOFException();
    }
    System.arraycopy(packed, packedAt, window, end, count);
    packedAt += count;
    literal -= count;
    end += count;
    left -= count;
  }

  private void copy(int length, long distance) throws IOException {
    if (distance == 0 || distance > end) {
      throw new IOException("a copy of Snappy starts out of reach");
    }
    int from = end - (int) distance;
    // Where it overlaps itself, each step doubles what there is to copy from.
    for (int stop = end + length, count; end < stop; end += count) {
      count = Math.min(stop - end, end - from);
      System.arraycopy(window, from, window, end, count);
    }
    left -= length;
  }

  private long number(int bytes) throws IOException {
    if (packedEnd - packedAt < bytes) {
      throw new EOFException();
    }
    long number = 0;
    for (int i = 0; i < bytes; i++) {
      number |= (packed[packedAt++] & 0xffL) << Byte.SIZE * i;
    }
    return number;
  }

  private void refill() throws IOException {
    int kept = packedEnd - packedAt;
    System.arraycopy(packed, packedAt, packed, 0, kept);
    packedAt = 0;
    packedEnd = kept + in.readNBytes(packed, kept, packed.length - kept);
  }
}
