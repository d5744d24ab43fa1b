package io.ocellus.spark.files;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.zip.GZIPInputStream;

/** A file of a listing. */
public record Listed(Folder root, Folder.Entry entry) implements Serializable {
  public String name() {
    return entry.name();
  }

  public String path() {
    return root.describe(name());
  }

  public Kind kind() {
    return Kind.of(name());
  }

  public InputStream open() throws IOException {
    if (entry.problem() != null) {
      throw new IOException(entry.problem());
    }
    return root.open(name());
  }

  public byte[] read() throws IOException {
    if (entry.problem() != null) {
      throw new IOException(entry.problem());
    }
    return root.read(name());
  }

  /** The archive in a shard. */
  public InputStream openUnpacked() throws IOException {
    InputStream in = open();
    try {
      return new BufferedInputStream(
          Kind.isGzipped(name()) ? new GZIPInputStream(in, 1 << 16) : in);
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }
}
