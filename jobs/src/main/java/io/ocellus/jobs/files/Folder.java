package io.ocellus.jobs.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URI;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.util.SerializableConfiguration;

/**
 * A place on any file system, usually a folder. What lies in it is named by a key: the relative
 * path, percent-encoded as in a URI, so that no name depends on the locale. The empty key is the
 * place itself.
 */
public interface Folder extends Serializable {
  /** A file or a subfolder. */
  record Entry(String key, boolean isFolder, long bytes) implements Serializable {}

  static Folder at(String location, Configuration conf) throws IOException {
    if (location.isEmpty()) {
      throw new IOException("a path is empty");
    }
    Matcher withScheme = Pattern.compile("(?s)([A-Za-z][A-Za-z0-9+.-]*):/.*").matcher(location);
    if (!withScheme.matches() && FileSystem.getDefaultUri(conf).getScheme().equals("file")) {
      return LocalFolder.at(location);
    }
    if (withScheme.matches() && withScheme.group(1).equals("file")) {
      return LocalFolder.at(location.replaceFirst("^file:(//[^/]*)?", ""));
    }
    // Hadoop would take the start of a relative name with a colon for a scheme.
    Path path =
        new Path(withScheme.matches() || location.startsWith("/") ? location : "./" + location);
    try {
      return new HadoopFolder(
          path.getFileSystem(conf).makeQualified(path).toUri(),
          new SerializableConfiguration(conf));
    } catch (RuntimeException e) {
      // This is how Hadoop reports a connector that is not on the class path, or an unknown host.
      throw new IOException("cannot reach %s: %s".formatted(location, e.getMessage()));
    }
  }

  URI uri();

  /** Where a key leads once links have been followed, with no slash at the end. */
  String canonical(String key) throws IOException;

  boolean exists(String key) throws IOException;

  boolean isFolder() throws IOException;

  Folder parent();

  List<Entry> list(String key) throws IOException;

  InputStream open(String key) throws IOException;

  default byte[] read(String key) throws IOException {
    try (InputStream in = open(key)) {
      return in.readAllBytes();
    }
  }

  /** Makes the place, as a folder. */
  void create() throws IOException;

  /** Makes the folders on the way, and replaces any file of that name. */
  void write(String key, byte[] content) throws IOException;

  /** Deletes the place with all in it, if it exists. It follows no link. */
  void delete() throws IOException;

  /** Whether the other is this place or lies inside it. */
  default boolean holds(Folder other) throws IOException {
    return (other.canonical("") + "/").startsWith(canonical("") + "/");
  }

  default URI uri(String key) {
    String base = uri().toString();
    return key.isEmpty() ? uri() : URI.create(base.endsWith("/") ? base + key : base + "/" + key);
  }

  /** As Spark's own sources name a file. */
  default String describe(String key) {
    return new Path(uri(key)).toString();
  }

  /** The last name of a URI's path, still encoded. */
  static String name(URI uri) {
    String path = uri.getRawPath().replaceAll("/+$", "");
    return path.substring(path.lastIndexOf('/') + 1);
  }

  static String child(String key, URI uri) {
    return key.isEmpty() ? name(uri) : key + "/" + name(uri);
  }
}
