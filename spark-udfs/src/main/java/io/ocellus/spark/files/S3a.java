package io.ocellus.spark.files;

import java.io.IOException;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FutureIO;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;

/** How to get one request for one file out of Hadoop's S3 driver, which the jar does not link. */
final class S3a {
  private static final String PACKAGE = "org.apache.hadoop.fs.s3a.";
  private static final String MARKERS = "fs.s3a.directory.marker.retention";
  private static final String DELETES_MARKERS = "fs.s3a.capability.directory.marker.action.delete";
  private static final String CREATES_UNCHECKED = "fs.s3a.create.performance";

  private static final int FEWEST_REQUESTS = 4;
  private static final int MOST_REQUESTS = 32;

  /** Whether a request is for the rest of the file, or for what one read needs. */
  enum Policy {
    SEQUENTIAL,
    RANDOM
  }

  private S3a() {}

  static boolean is(FileSystem fileSystem) {
    return fileSystem.getClass().getName().startsWith(PACKAGE);
  }

  /** A share of the driver's connections: each core's task both reads and writes. */
  static int requestsAtOnce(FileSystem s3) {
    int cores =
        SparkEnv.get()
            .conf()
            .getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());
    int share = s3.getConf().getInt("fs.s3a.connection.maximum", 0) / (2 * cores);
    return Math.max(FEWEST_REQUESTS, Math.min(share, MOST_REQUESTS));
  }

  /** With the ETag, a file that has changed since the listing fails, and is not cut to size. */
  static FSDataInputStream open(FileSystem s3, Path path, Entry file, Policy policy)
      throws IOException {
    FileStatus status;
    try {
      // Hadoop 3.3.4 ignores a status of any other class.
      status =
          Class.forName(PACKAGE + "S3AFileStatus", true, s3.getClass().getClassLoader())
              .asSubclass(FileStatus.class)
              .getConstructor(
                  long.class,
                  long.class,
                  Path.class,
                  long.class,
                  String.class,
                  String.class,
                  String.class)
              .newInstance(file.bytes(), file.modified(), path, 0L, null, file.etag(), null);
    } catch (ReflectiveOperationException e) {
      return s3.open(path);
    }
    String word = policy.name().toLowerCase(Locale.ROOT);
    return FutureIO.awaitFuture(
        s3.openFile(path)
            .withFileStatus(status)
            // A site's policy for Parquet would fetch a shard in many small ranges.
            .opt("fs.s3a.experimental.input.fadvise", word)
            .opt("fs.option.openfile.read.policy", word)
            .build());
  }

  /** From Hadoop 3.3.5 on, the driver need not look for a folder of that name first. */
  static FSDataOutputStream create(FileSystem s3, Path path) throws IOException {
    if (!s3.hasPathCapability(path, CREATES_UNCHECKED)) {
      return s3.create(path, true);
    }
    FSDataOutputStreamBuilder<?, ?> file = s3.createFile(path);
    file.opt(CREATES_UNCHECKED, "true");
    return file.recursive().overwrite(true).build();
  }

  /**
   * Hadoop 3.3 follows each PUT with a DELETE of its folders' markers, of which we make none. Gives
   * a driver that does not, and leaves the shared one as it is; or null if none is needed.
   */
  static @Nullable FileSystem forWriting(FileSystem shared, Path path, Configuration conf)
      throws IOException {
    if (conf.get(MARKERS) != null || !shared.hasPathCapability(path, DELETES_MARKERS)) {
      return null;
    }
    Configuration own = new Configuration(conf);
    own.set(MARKERS, "keep");
    return FileSystem.newInstance(path.toUri(), own);
  }
}
