package io.ocellus.spark.files;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.spark.SparkEnv;

/** A folder on one of Spark's local disks, which is deleted when it is closed. */
public record Scratch(Folder folder) implements Closeable {
  public static Scratch make() throws IOException {
    return new Scratch(LocalFolder.at(Files.createTempDirectory(disk(), "ocellus").toString()));
  }

  static Path disk() {
    // Utils.getLocalDir has another signature from Spark 4.1 on.
    return SparkEnv.get().blockManager().diskBlockManager().localDirs()[0].toPath();
  }

  public Path path(String name) {
    return Path.of(folder.uri()).resolve(name);
  }

  /** A copy of a remote file, for a reader that needs several passes; a local file is itself. */
  public Listed fetch(Listed file) throws IOException {
    if (file.root() instanceof LocalFolder) {
      return file;
    }
    String name = "copy";
    file.read(
        (in, length) -> {
          // The folder's own streams would hurry this copy to the disk.
          try (OutputStream out = Files.newOutputStream(path(name))) {
            return in.transferTo(out);
          }
        });
    return new Listed(folder, Objects.requireNonNull(folder.find(name)));
  }

  @Override
  public void close() throws IOException {
    folder.delete("");
  }
}
