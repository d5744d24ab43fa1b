package io.ocellus.codec;

import java.nio.ByteBuffer;

/**
 * A file that may be too large to hold. A fault of its store is an {@code UncheckedIOException}.
 */
public interface FileBytes {
  long length();

  /**
   * Bytes that lie within the file. The caller may move the buffer's position and order, but not
   * change its bytes.
   */
  ByteBuffer read(long position, int bytes);

  static FileBytes of(ByteBuffer file) {
    return new FileBytes() {
      @Override
      public long length() {
        return file.limit();
      }

      @Override
      public ByteBuffer read(long position, int bytes) {
        return file.slice((int) position, bytes);
      }
    };
  }

  default byte[] copy(long position, int bytes) {
    byte[] copy = new byte[bytes];
    read(position, bytes).get(copy);
    return copy;
  }
}
