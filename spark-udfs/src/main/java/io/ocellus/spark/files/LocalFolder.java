package io.ocellus.spark.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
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
  public String canonical(String name) throws IOException {
    return real(path(name)).toUri().toString().replaceAll("/$", "");
  }

  @Override
  public boolean exists(String name) {
    return Files.exists(path(name), LinkOption.NOFOLLOW_LINKS);
  }

  @Override
  public Entry entry(String name) {
    return entry(name, path(name));
  }

  private static Entry entry(String name, Path path) {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      // Reading a pipe or a device might never end.
      return file.isOther()
          ? Entry.unreadable(name, "it is not a regular file")
          : new Entry(
              name, file.isDirectory(), file.size(), file.lastModifiedTime().toMillis(), null);
    } catch (IOException e) {
      return Entry.unreadable(name, Folder.reason(e));
    }
  }

  @Override
  public Folder parent() {
    return new LocalFolder(path("").resolveSibling("").toUri());
  }

  @Override
  public List<Entry> list(String name) throws IOException {
    try (Stream<Path> children = Files.list(path(name))) {
      return children.toList().parallelStream()
          .map(child -> entry(Names.child(name, lastName(child)), child))
          .toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  @Override
  public InputStream open(String name) throws IOException {
    return Files.newInputStream(path(name));
  }

  @Override
  public byte[] read(String name) throws IOException {
    return Files.readAllBytes(path(name));
  }

  @Override
  public void makeFolder(String name) throws IOException {
    make(path(name));
  }

  @Override
  public OutputStream create(String name) throws IOException {
    return Files.newOutputStream(path(name));
  }

  @Override
  public boolean publish(String file, String name) throws IOException {
    Path target = path(name);
    make(target.resolveSibling(""));
    try {
      try {
        // Unlike a rename, a link fails in one step if the name is taken.
        Files.createLink(target, path(file));
      } catch (FileSystemException | UnsupportedOperationException noLink) {
        Files.move(path(file), target);
      }
    } catch (FileAlreadyExistsException e) {
      return false;
    }
    Files.deleteIfExists(path(file));
    return true;
  }

  @Override
  public void delete(String name) throws IOException {
    if (exists(name)) {
      try (Stream<Path> tree = Files.walk(path(name))) {
        for (Path each : tree.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(each);
        }
      }
    }
  }

  private Path path(String name) {
    return name.contains("%") ? Path.of(uri(name)) : Path.of(uri).resolve(name);
  }

  /** Only a URI keeps the bytes that the locale cannot name, but it costs a system call. */
  private static String lastName(Path path) {
    String name = path.getFileName().toString();
    return name.chars().allMatch(c -> c < 128) ? Names.of(name) : Names.last(path.toUri());
  }

  private static void make(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
  }

  private static Path real(Path path) throws IOException {
    Path parent = path.getParent();
    return Files.exists(path) || parent == null
        ? path.toRealPath()
        : real(parent).resolve(path.getFileName());
  }
}
