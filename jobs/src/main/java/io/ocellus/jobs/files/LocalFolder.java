package io.ocellus.jobs.files;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Uses java.nio: Hadoop's local file system starts processes for each file, and loses some names.
 */
record LocalFolder(URI uri) implements Folder {
  /** Follows links now, so that the place stays what the user meant. A file keeps its own name. */
  static LocalFolder at(String location) throws IOException {
    try {
      Path path = Path.of(location).toAbsolutePath();
      return new LocalFolder(
          (Files.isRegularFile(path)
                  ? real(path.resolveSibling("")).resolve(path.getFileName())
                  : real(real(path).normalize()))
              .toUri());
    } catch (InvalidPathException e) {
      throw new IOException("the locale cannot name %s; set LC_ALL=C.UTF-8".formatted(location));
    }
  }

  @Override
  public String canonical(String key) throws IOException {
    return real(path(key)).toUri().toString().replaceAll("/$", "");
  }

  @Override
  public boolean exists(String key) {
    return Files.exists(path(key), LinkOption.NOFOLLOW_LINKS);
  }

  @Override
  public boolean isFolder() {
    return Files.isDirectory(path(""));
  }

  @Override
  public Folder parent() {
    return new LocalFolder(path("").resolveSibling("").toUri());
  }

  @Override
  public List<Entry> list(String key) throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (DirectoryStream<Path> children = Files.newDirectoryStream(path(key))) {
      for (Path child : children) {
        entries.add(
            new Entry(
                Folder.child(key, child.toUri()),
                Files.isDirectory(child),
                Files.isRegularFile(child) ? Files.size(child) : 0));
      }
    }
    return entries;
  }

  @Override
  public InputStream open(String key) throws IOException {
    // Reading a pipe or a device might never end.
    if (!Files.isRegularFile(path(key))) {
      throw new IOException("it is missing, or is not a regular file");
    }
    return Files.newInputStream(path(key));
  }

  @Override
  public void create() throws IOException {
    Files.createDirectories(path(""));
  }

  @Override
  public void write(String key, byte[] content) throws IOException {
    Path file = path(key);
    Path folder = file.resolveSibling("");
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    Files.write(file, content);
  }

  @Override
  public void delete() throws IOException {
    if (exists("")) {
      try (Stream<Path> tree = Files.walk(path(""))) {
        for (Path each : tree.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(each);
        }
      }
    }
  }

  private Path path(String key) {
    return Path.of(uri(key));
  }

  private static Path real(Path path) throws IOException {
    Path parent = path.getParent();
    return Files.exists(path) || parent == null
        ? path.toRealPath()
        : real(parent).resolve(path.getFileName());
  }
}
