package io.ocellus.spark.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The next bytes of a stream, of which there must be so many. Closing it leaves that one open. */
final class Bounded extends InputStream {
  private final InputStream in;
  private long left;

  Bounded(InputStream in, long bytes) throws IOException {
    if (bytes < 0) {
      throw new IOException("a length is negative");
    }
    this.in = in;
    this.left = bytes;
  }

  long left() {
    return left;
  }

  byte[] take(int count) throws IOException {
    if (count < 0 || count > left) {
      throw new EOFException();
    }
    byte[] bytes = new byte[count];
    if (readNBytes(bytes, 0, count) < count) {
      throw new EOFException();
    }
    return bytes;
  }

  /** Little-endian. */
  int takeInt() throws IOException {
    return ByteBuffer.wrap(take(Integer.BYTES)).order(ByteOrder.LITTLE_ENDIAN).getInt();
  }

  @Override
  public int read() throws IOException {
    int next = left == 0 ? -1 : in.read();
    left -= next < 0 ? 0 : 1;
    return next;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int count = left == 0 ? -1 : in.read(bytes, offset, (int) Math.min(length, left));
    left -= Math.max(count, 0);
    return count;
  }

  @Override
  public long skip(long bytes) throws IOException {
    long skipped = in.skip(Math.min(bytes, left));
    left -= skipped;
    return skipped;
  }
}
