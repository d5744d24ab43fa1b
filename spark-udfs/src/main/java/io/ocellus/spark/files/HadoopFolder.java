package io.ocellus.spark.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.util.SerializableConfiguration;

/** HDFS, S3, or any other file system that Hadoop has a driver for. */
record HadoopFolder(URI uri, SerializableConfiguration conf) implements Folder {
  @Override
  public String canonical(String name) {
    return describe(name);
  }

  @Override
  public boolean exists(String name) throws IOException {
    return fileSystem().exists(path(name));
  }

  @Override
  public Entry entry(String name) throws IOException {
    return entry(name, fileSystem().getFileStatus(path(name)));
  }

  private static Entry entry(String name, FileStatus status) {
    return new Entry(
        name, status.isDirectory(), status.getLen(), status.getModificationTime(), null);
  }

  @Override
  public Folder parent() {
    return new HadoopFolder(path("").getParent().toUri(), conf);
  }

  @Override
  public List<Entry> list(String name) throws IOException {
    return Arrays.stream(fileSystem().listStatus(path(name)))
        .map(status -> entry(Names.child(name, Names.of(status.getPath().getName())), status))
        .toList();
  }

  @Override
  public InputStream open(String name) throws IOException {
    return fileSystem().open(path(name));
  }

  @Override
  public void makeFolder(String name) throws IOException {
    make(path(name));
  }

  @Override
  public OutputStream create(String name) throws IOException {
    return fileSystem().create(path(name), true);
  }

  @Override
  public boolean publish(String file, String name) throws IOException {
    // Some drivers would replace it in silence.
    if (exists(name)) {
      return false;
    }
    make(path(name).getParent());
    boolean isRenamed = fileSystem().rename(path(file), path(name));
    if (!isRenamed && !exists(name)) {
      throw new IOException("could not make " + describe(name));
    }
    return isRenamed;
  }

  @Override
  public void delete(String name) throws IOException {
    if (exists(name) && !fileSystem().delete(path(name), true)) {
      throw new IOException("could not delete " + describe(name));
    }
  }

  private void make(Path folder) throws IOException {
    if (!fileSystem().mkdirs(folder)) {
      throw new IOException("could not make " + folder);
    }
  }

  private Path path(String name) {
    // Hadoop compares paths by their encoding, so it gets its own.
    return new Path(uri.getScheme(), uri.getAuthority(), uri(name).getPath());
  }

  private FileSystem fileSystem() throws IOException {
    return FileSystem.get(uri, conf.value());
  }
}
