package io.ocellus.spark.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.output.ProxyOutputStream;

/** Has the disk store a file while it is written, so that the sync at its end finds little left. */
final class WriteBehind extends ProxyOutputStream {
  private static final int STEP_BYTES = 4 << 20;

  private final Path file;
  private long unsent;

  WriteBehind(Path file) throws IOException {
    super(Files.newOutputStream(file));
    this.file = file;
  }

  @Override
  protected void afterWrite(int bytes) {
    unsent += bytes;
    if (unsent >= STEP_BYTES) {
      unsent = 0;
      DiskFlush.begin(file.toUri());
    }
  }
}
