package io.ocellus.spark.files;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.IOException;
import java.net.URI;

/** Linux's calls that send written bytes to the disk. */
final class DiskFlush {
  private static final boolean IS_LINKED = link();
  private static final int READ_ONLY = 0;
  private static final int START_WRITING = 2;
  private static final int NO_SUCH_CALL = 38;

  private DiskFlush() {}

  /** Costs far less than a call for each file. Says no where the system has no such call. */
  static boolean fileSystem(URI folder) throws IOException {
    if (!IS_LINKED) {
      return false;
    }
    int descriptor = open(folder);
    int error = descriptor < 0 || syncfs(descriptor) < 0 ? Native.getLastError() : 0;
    close(descriptor);
    if (error != 0 && error != NO_SUCH_CALL) {
      throw new IOException("cannot sync %s: %s".formatted(folder, strerror(error)));
    }
    return error == 0;
  }

  /** Does not wait for the disk. It is only a hint, so a failure is left for the sync to report. */
  static void begin(URI file) {
    if (IS_LINKED) {
      int descriptor = open(file);
      sync_file_range(descriptor, 0, 0, START_WRITING);
      close(descriptor);
    }
  }

  private static boolean link() {
    try {
      Native.register(DiskFlush.class, Platform.C_LIBRARY_NAME);
      return true;
    } catch (LinkageError e) {
      return false;
    }
  }

  private static int open(URI file) {
    return open(Names.bytes(file.getRawPath() + "%00"), READ_ONLY);
  }

  private static native int open(byte[] path, int flags);

  private static native int syncfs(int descriptor);

  @SuppressWarnings("checkstyle:MethodName") // C's name.
  private static native int sync_file_range(int descriptor, long start, long bytes, int flags);

  private static native String strerror(int error);

  private static native int close(int descriptor);
}
