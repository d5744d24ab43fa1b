package io.ocellus.jobs.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.util.SerializableConfiguration;

/** HDFS, S3, or any other file system that Hadoop has a driver for. */
record HadoopFolder(URI uri, SerializableConfiguration conf) implements Folder {
  @Override
  public String canonical(String key) {
    return describe(key).replaceAll("/$", "");
  }

  @Override
  public boolean exists(String key) throws IOException {
    return fileSystem().exists(path(key));
  }

  @Override
  public boolean isFolder() throws IOException {
    return fileSystem().getFileStatus(path("")).isDirectory();
  }

  @Override
  public Folder parent() {
    return new HadoopFolder(path("").getParent().toUri(), conf);
  }

  @Override
  public List<Entry> list(String key) throws IOException {
    return Arrays.stream(fileSystem().listStatus(path(key)))
        .map(
            status ->
                new Entry(
                    Folder.child(key, status.getPath().toUri()),
                    status.isDirectory(),
                    status.getLen()))
        .toList();
  }

  @Override
  public InputStream open(String key) throws IOException {
    return fileSystem().open(path(key));
  }

  @Override
  public void create() throws IOException {
    if (!fileSystem().mkdirs(path(""))) {
      throw new IOException("could not make " + describe(""));
    }
  }

  @Override
  public void write(String key, byte[] content) throws IOException {
    try (OutputStream out = fileSystem().create(path(key), true)) {
      out.write(content);
    }
  }

  @Override
  public void delete() throws IOException {
    if (exists("") && !fileSystem().delete(path(""), true)) {
      throw new IOException("could not delete " + describe(""));
    }
  }

  private Path path(String key) {
    return new Path(uri(key));
  }

  private FileSystem fileSystem() throws IOException {
    return FileSystem.get(uri, conf.value());
  }
}
