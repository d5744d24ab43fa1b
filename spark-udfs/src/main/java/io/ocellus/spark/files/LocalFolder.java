package io.ocellus.spark.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Uses java.nio: Hadoop's local file system starts processes for each file, and loses some names.
 */
record LocalFolder(URI uri) implements Folder {
  /** So many files of a folder are asked for their sizes together. */
  private static final int CHUNK = 4096;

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
    return "file:" + Names.ofPath(real(path(name)).toUri());
  }

  @Override
  public boolean isObjectStore() {
    return false;
  }

  @Override
  public boolean deletesSlowly() {
    return true;
  }

  @Override
  public int requestsAtOnce() {
    return 1;
  }

  @Override
  public void requireAnswer() throws IOException {
    if (exists("")) {
      // A lost mount leaves an empty folder.
      try (DirectoryStream<Path> children = Files.newDirectoryStream(path(""))) {
        if (children.iterator().hasNext()) {
          return;
        }
      }
    }
    throw new IOException("the folder %s is gone, or all in it".formatted(describe("")));
  }

  @Override
  public @Nullable Entry find(String name) throws IOException {
    return find(name, path(name));
  }

  private static @Nullable Entry find(String name, Path path) throws IOException {
    BasicFileAttributes file;
    try {
      file = Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    } catch (FileSystemException e) {
      if (leadsNowhere(e)) {
        return null;
      }
      throw e;
    }
    if (!file.isSymbolicLink()) {
      return entry(name, file);
    }
    try {
      return entry(name, Files.readAttributes(path, BasicFileAttributes.class)).linked();
    } catch (FileSystemException e) {
      if (leadsNowhere(e) || BadFile.isDenied(e)) {
        return Entry.unreadable(name, Folder.reason(e));
      }
      throw e;
    }
  }

  private static Entry entry(String name, BasicFileAttributes file) {
    // Reading a pipe or a device might never end.
    return file.isOther()
        ? Entry.unreadable(name, "it is not a regular file")
        : new Entry(
            name,
            file.isDirectory(),
            file.size(),
            file.lastModifiedTime().toMillis(),
            null,
            false,
            null);
  }

  /** Java has no classes for a loop of links, a file in a folder's place, or too long a name. */
  private static boolean leadsNowhere(FileSystemException failure) {
    return failure instanceof NoSuchFileException
        || Stream.of("symbolic link", "Not a directory", "name too long")
            .anyMatch(String.valueOf(failure.getReason())::contains);
  }

  @Override
  public Folder parent() {
    return new LocalFolder(path("").resolveSibling("").toUri());
  }

  @Override
  public Folder inside(String name) {
    return new LocalFolder(uri(name));
  }

  @Override
  @SuppressWarnings("StreamResourceLeak") // The returned stream closes it.
  public Stream<Entry> list(String name) throws IOException {
    Stream<Path> children = Files.list(path(name));
    Iterator<Path> rest = children.iterator();
    return Stream.generate(() -> nextChunk(rest))
        .takeWhile(chunk -> !chunk.isEmpty())
        .flatMap(chunk -> chunk.parallelStream().map(path -> child(name, path)).toList().stream())
        .onClose(children::close);
  }

  /** On these threads {@link #list} shares its work among them all, and not among the cores. */
  static ExecutorService listers(int threads) {
    return new ForkJoinPool(threads);
  }

  private static List<Path> nextChunk(Iterator<Path> rest) {
    List<Path> chunk = new ArrayList<>();
    while (chunk.size() < CHUNK && rest.hasNext()) {
      chunk.add(rest.next());
    }
    return chunk;
  }

  private static Entry child(String folder, Path path) {
    String name = Names.child(folder, lastName(path));
    try {
      Entry entry = find(name, path);
      return entry == null ? Entry.unreadable(name, BadFile.MISSING) : entry;
    } catch (AccessDeniedException e) {
      return Entry.unreadable(name, BadFile.DENIED);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public InputStream open(Entry file, long position) throws IOException {
    SeekableByteChannel channel = Files.newByteChannel(path(file.name()));
    return Channels.newInputStream(position == 0 ? channel : channel.position(position));
  }

  @Override
  public void makeFolder(String name) throws IOException {
    make(path(name));
  }

  @Override
  public OutputStream create(String name) throws IOException {
    return new WriteBehind(path(name));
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
  public void replace(String file, String name) throws IOException {
    Path target = path(name);
    make(target.resolveSibling(""));
    Files.move(path(file), target, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(String name) throws IOException {
    if (exists(name)) {
      delete(path(name));
    }
  }

  private static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
        for (Path child : children) {
          delete(child);
        }
      }
    }
    Files.deleteIfExists(path);
  }

  @Override
  public void sync(Collection<String> files) throws IOException {
    if (!DiskFlush.fileSystem(uri)) {
      for (String name : files) {
        try (FileChannel file = FileChannel.open(path(name), StandardOpenOption.WRITE)) {
          file.force(true);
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
