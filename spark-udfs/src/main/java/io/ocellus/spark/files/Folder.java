package io.ocellus.spark.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * A place on any file system, usually a folder. What lies in it has one of the {@link Names}. The
 * empty name is the place itself.
 */
public interface Folder extends Serializable {
  /** Where an output folder holds its unfinished files and its records. */
  String WORK = "_ocellus";

  /** A file or a subfolder, with the reason if it is known to be unreadable. */
  record Entry(String name, boolean isFolder, long bytes, long modified, @Nullable String problem)
      implements Serializable {
    static Entry unreadable(String name, String problem) {
      return new Entry(name, false, 0, 0, problem);
    }
  }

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

  /** The session's, with a source's or a sink's options on top. */
  static Configuration configuration(SparkSession spark, CaseInsensitiveStringMap options) {
    Configuration conf = spark.sessionState().newHadoopConf();
    options.asCaseSensitiveMap().forEach(conf::set);
    return conf;
  }

  /** A failure in a few words. Those of java.nio often give only a path. */
  static String reason(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (failure instanceof NoSuchFileException) {
      return "it is missing";
    }
    return failure.getMessage() == null ? failure.toString() : failure.getMessage();
  }

  URI uri();

  /** Where a name leads once links have been followed, as a URI with no slash at the end. */
  String canonical(String name) throws IOException;

  boolean exists(String name) throws IOException;

  Entry entry(String name) throws IOException;

  Folder parent();

  List<Entry> list(String name) throws IOException;

  InputStream open(String name) throws IOException;

  default byte[] read(String name) throws IOException {
    try (InputStream in = open(name)) {
      return in.readAllBytes();
    }
  }

  void makeFolder(String name) throws IOException;

  /** The file's folder must exist. */
  OutputStream create(String name) throws IOException;

  /**
   * Renames a file, making the folders on the way. If the name is taken, it does nothing and says
   * no.
   */
  boolean publish(String file, String name) throws IOException;

  /** Deletes a file, or a folder with all in it, if it exists. It follows no link. */
  void delete(String name) throws IOException;

  /** Whether the other is this place or lies inside it. */
  default boolean holds(Folder other) throws IOException {
    return (other.canonical("") + "/").startsWith(canonical("") + "/");
  }

  default URI uri(String name) {
    String base = uri().toString();
    return name.isEmpty()
        ? uri()
        : URI.create(base.endsWith("/") ? base + name : base + "/" + name);
  }

  /** As Spark's own sources name a file. */
  default String describe(String name) {
    String base = new Path(uri()).toString().replaceAll("/$", "");
    return name.isEmpty() ? base : base + "/" + Names.text(name);
  }
}
