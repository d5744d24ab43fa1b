package io.ocellus.codec;

import com.sun.jna.Pointer;

/** A file on the heap, for a C library that reads through callbacks. These must not throw. */
public final class NativeInput {
  private final byte[] file;
  private long position;

  public NativeInput(byte[] file) {
    this.file = file;
  }

  public long length() {
    return file.length;
  }

  public long position() {
    return position;
  }

  /** A position outside the file has nothing to read. */
  public long seek(long to) {
    position = to;
    return to;
  }

  /** Returns how many bytes there were. */
  public int read(Pointer to, long most) {
    int bytes = position < 0 ? 0 : (int) Math.max(0, Math.min(most, file.length - position));
    if (bytes > 0) {
      to.write(0, file, (int) position, bytes);
      position += bytes;
    }
    return bytes;
  }
}
