package io.ocellus.spark.parquet;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * Hadoop's local file system, for one write. That one starts two processes for each file, and
 * Parquet has it write 4 KiB at a time. Hadoop makes this by its name.
 */
public final class QuickLocalFileSystem extends LocalFileSystem {
  /** A file of checksums says how many bytes each covers, so any reader can check these. */
  static final Map<String, String> SETTINGS =
      Map.of(
          "fs.file.impl", QuickLocalFileSystem.class.getName(),
          "fs.file.impl.disable.cache", "true",
          "file.bytes-per-checksum", "8192");

  private static final int BUFFER_BYTES = 256 << 10;
  private static final int SET_GROUP_ID = 1 << 10;

  public QuickLocalFileSystem() {
    super(
        new RawLocalFileSystem() {
          @Override
          public FSDataOutputStream create(
              Path file,
              FsPermission permission,
              boolean overwrite,
              int bufferSize,
              short replication,
              long blockSize,
              Progressable progress)
              throws IOException {
            return super.create(
                file, permission, overwrite, BUFFER_BYTES, replication, blockSize, progress);
          }

          /** A folder keeps the bit that hands its group down, as under chmod. */
          @Override
          public void setPermission(Path path, FsPermission permission) throws IOException {
            java.nio.file.Path file = pathToFile(path).toPath();
            int kept = (Integer) Files.getAttribute(file, "unix:mode") & SET_GROUP_ID;
            Files.setAttribute(file, "unix:mode", kept | permission.toShort());
          }
        });
  }
}
