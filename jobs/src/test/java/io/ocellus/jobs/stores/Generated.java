package io.ocellus.jobs.stores;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.BitSet;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Abortable;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.apache.hadoop.util.functional.RemoteIterators;

/**
 * An object store of any size that takes no room. {@code generated://COUNT/in} holds so many
 * one-pixel images, and lists them out of order. A row's file in another folder is kept as one bit,
 * and only the records of a write go to disk.
 */
public final class Generated extends FileSystem {
  private static final byte[] IMAGE = {'P', '5', ' ', '1', ' ', '1', ' ', '2', '5', '5', ' ', 7};
  private static final Pattern ROW = Pattern.compile("/(\\w+)/photo-(\\d+)\\.pgm(\\.png)?");
  private static final long PRIME = 1_000_000_007;

  private final Map<String, BitSet> written = new ConcurrentHashMap<>();

  /** The rows' files in one folder are all alike. A resumed job compares them with its own. */
  private final Map<String, byte[]> contents = new ConcurrentHashMap<>(Map.of("in", IMAGE));

  private final File records;
  private URI uri;
  private int count;

  public Generated() throws IOException {
    records = Files.createTempDirectory("generated").toFile();
  }

  @Override
  public void initialize(URI name, Configuration conf) throws IOException {
    super.initialize(name, conf);
    uri = URI.create("generated://" + name.getAuthority());
    count = Integer.parseInt(name.getAuthority());
  }

  /** How many rows have a file in this folder. */
  public int rows(String folder) {
    return bits(folder).cardinality();
  }

  @Override
  public URI getUri() {
    return uri;
  }

  @Override
  public boolean hasPathCapability(Path path, String capability) {
    return capability.equals(CommonPathCapabilities.ABORTABLE_STREAM);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    Matcher row = ROW.matcher(path.toUri().getPath());
    if (row.matches() && has(row.group(1)).test(Integer.parseInt(row.group(2)))) {
      return status(path.toUri().getPath(), content(path).length, 0, false);
    }
    if (!path.toUri().getPath().equals("/in") && !disk(path).exists()) {
      throw new FileNotFoundException(path.toString());
    }
    return status(disk(path));
  }

  @Override
  public RemoteIterator<LocatedFileStatus> listFiles(Path folder, boolean recursive) {
    return list(
        folder,
        disk(folder).exists()
            ? FileUtils.listFiles(disk(folder), null, true).stream()
            : Stream.of());
  }

  @Override
  public RemoteIterator<FileStatus> listStatusIterator(Path folder) {
    return RemoteIterators.typeCastingRemoteIterator(
        list(folder, Stream.ofNullable(disk(folder).listFiles()).flatMap(Stream::of)));
  }

  @Override
  public FSDataInputStream open(Path path, int buffer) throws IOException {
    getFileStatus(path);
    byte[] bytes = disk(path).isFile() ? Files.readAllBytes(disk(path).toPath()) : content(path);
    return new FSDataInputStream(new HeapStream(bytes, Integer.MAX_VALUE));
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission mode,
      boolean overwrite,
      int buffer,
      short replicas,
      long block,
      Progressable progress)
      throws IOException {
    return new FSDataOutputStream(new Upload(path), null);
  }

  @Override
  public boolean delete(Path path, boolean recursive) {
    Matcher row = ROW.matcher(path.toUri().getPath());
    if (row.matches()) {
      bits(row.group(1)).clear(Integer.parseInt(row.group(2)));
    }
    return row.matches() || FileUtils.deleteQuietly(disk(path));
  }

  @Override
  public FileStatus[] listStatus(Path folder) {
    throw new UnsupportedOperationException("this would hold the listing whole");
  }

  @Override
  public FSDataOutputStream append(Path path, int buffer, Progressable progress) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean rename(Path from, Path to) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean mkdirs(Path folder, FsPermission mode) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void setWorkingDirectory(Path folder) {}

  @Override
  public Path getWorkingDirectory() {
    return new Path(uri + "/");
  }

  private RemoteIterator<LocatedFileStatus> list(Path folder, Stream<File> onDisk) {
    String name = folder.getName();
    String suffix = name.equals("in") ? ".pgm" : ".pgm.png";
    Iterator<FileStatus> stored = onDisk.map(this::status).iterator();
    // Looked up for each row, so that listing a task's own folder allocates no bits.
    Iterator<FileStatus> rows =
        IntStream.range(0, folder.depth() == 1 ? count : 0)
            .map(i -> (int) (i * PRIME % count))
            .filter(i -> has(name).test(i))
            .mapToObj(
                i ->
                    status(
                        "/" + name + "/photo-" + i + suffix, contents.get(name).length, 0, false))
            .iterator();
    return new RemoteIterator<>() {
      @Override
      public boolean hasNext() {
        return stored.hasNext() || rows.hasNext();
      }

      @Override
      public LocatedFileStatus next() {
        return new LocatedFileStatus(
            stored.hasNext() ? stored.next() : rows.next(), new BlockLocation[0]);
      }
    };
  }

  private byte[] content(Path row) {
    return contents.get(row.getParent().getName());
  }

  private IntPredicate has(String folder) {
    return folder.equals("in") ? i -> i < count : bits(folder)::get;
  }

  private BitSet bits(String folder) {
    return written.computeIfAbsent(folder, unused -> new BitSet(count));
  }

  private File disk(Path path) {
    return new File(records, path.toUri().getPath());
  }

  private FileStatus status(File file) {
    String path = file.getPath().substring(records.getPath().length());
    return status(path, file.length(), file.lastModified(), !file.isFile());
  }

  private FileStatus status(String path, long bytes, long modified, boolean isFolder) {
    return new FileStatus(
        bytes, isFolder, 1, 0, modified, new Path(uri.getScheme(), uri.getAuthority(), path));
  }

  private final class Upload extends ByteArrayOutputStream implements Abortable {
    private final Path path;

    Upload(Path path) {
      this.path = path;
    }

    @Override
    public void close() throws IOException {
      Matcher row = ROW.matcher(path.toUri().getPath());
      if (!row.matches()) {
        FileUtils.writeByteArrayToFile(disk(path), toByteArray());
        return;
      }
      contents.putIfAbsent(row.group(1), toByteArray());
      BitSet rows = bits(row.group(1));
      synchronized (rows) {
        rows.set(Integer.parseInt(row.group(2)));
      }
    }

    @Override
    public AbortableResult abort() {
      return null;
    }
  }
}
