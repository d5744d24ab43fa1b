package io.ocellus.spark.files;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/** Keeps the first few megabytes on the heap, and the rest in a file that has no name. */
public final class Spool {
  private static final int HEAP_BYTES = 8 << 20;

  /** Gives back what was stored. */
  public interface Stored {
    byte[] bytes() throws IOException;
  }

  private long kept;

  /** Not a channel, which an interrupted reader would close for all. */
  private @Nullable RandomAccessFile file;

  public synchronized Stored store(byte[] bytes) throws IOException {
    if (kept + bytes.length <= HEAP_BYTES) {
      kept += bytes.length;
      return () -> bytes;
    }
    RandomAccessFile disk = disk();
    long position = disk.length();
    int length = bytes.length;
    disk.seek(position);
    disk.write(bytes);
    return () -> read(position, length);
  }

  /** Frees the file now. Otherwise that happens when nothing refers to it, or the JVM ends. */
  public synchronized void discard() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  private synchronized byte[] read(long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    disk().seek(position);
    disk().readFully(bytes);
    return bytes;
  }

  private RandomAccessFile disk() throws IOException {
    if (file == null) {
      File name = Files.createTempFile(Scratch.disk(), "ocellus", ".listing").toFile();
      file = new RandomAccessFile(name, "rw");
      if (!name.delete()) {
        name.deleteOnExit();
      }
    }
    return file;
  }
}
