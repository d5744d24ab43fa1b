package io.ocellus.spark.files;

import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.InvalidPathException;

/**
 * Where a path says that a file is, with no listing to vouch for it.
 *
 * @param store the root of its file system
 */
public record Address(Folder store, String name) {
  static Address of(Folder store, String name) {
    return new Address(store, StringUtils.strip(name.replaceAll("/+", "/"), "/"));
  }

  /** Throws a {@link BadFile} if the file is at fault. */
  public Listed find() throws IOException {
    Listed file;
    try {
      file = lookUp();
    } catch (IllegalArgumentException e) {
      // HDFS has no class for this.
      if (e instanceof InvalidPathException
          || String.valueOf(e.getMessage()).contains("not a valid DFS filename")) {
        throw new BadFile("its file system allows no such name");
      }
      throw e;
    }
    if (file.entry().isFolder()) {
      throw new BadFile("it is a folder");
    }
    if (file.entry().bytes() < 0) {
      throw new BadFile("its file system tells no lengths, so download it first");
    }
    return file;
  }

  private Listed lookUp() throws IOException {
    try {
      return foundIn(name.lastIndexOf('/'));
    } catch (IOException e) {
      if (!(e instanceof FileNotFoundException) && !BadFile.isDenied(e)) {
        throw e;
      }
    }
    int slash = witness();
    return BadFile.unless(
        folder(slash), Entry.ROOT.named(name.substring(slash + 1)), unused -> foundIn(slash));
  }

  /**
   * The slash after the nearest folder that can vouch for the store. The file's own may be missing
   * too, and credentials may be good for only a part of a bucket.
   */
  private int witness() {
    int slash = name.lastIndexOf('/');
    while (slash >= 0 && !answers(folder(slash))) {
      slash = name.lastIndexOf('/', slash - 1);
    }
    return slash;
  }

  private static boolean answers(Folder folder) {
    try {
      folder.requireAnswer();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private Listed foundIn(int slash) throws IOException {
    Folder folder = folder(slash);
    Entry entry = folder.find(name.substring(slash + 1));
    if (entry == null) {
      throw new FileNotFoundException(store.describe(name));
    }
    return new Listed(folder, entry);
  }

  /** The one that ends at this slash of the name, or at -1 the root. */
  private Folder folder(int slash) {
    return slash < 0 ? store : store.inside(name.substring(0, slash));
  }
}
