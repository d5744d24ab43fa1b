package io.ocellus.spark.commit;

import io.ocellus.spark.files.Entry;
import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Listing;
import io.ocellus.spark.files.Names;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.InvalidPathException;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.ipc.RemoteException;
import org.jspecify.annotations.Nullable;

/** A folder that is written to. A file gets its final name only when it is whole. */
public record Output(Folder folder) implements Serializable {
  public static final String SUCCESS = "_SUCCESS";
  public static final String ERRORS = "_errors";

  static final String UNFINISHED = Folder.WORK + "/unfinished";

  /** Null if there is no such file. */
  public byte @Nullable [] read(String name) throws IOException {
    Entry file = folder.find(name);
    return file == null ? null : folder.read(file);
  }

  /** Makes the folder, with the place for its unfinished files. */
  public void prepare() throws IOException {
    folder.makeFolder(UNFINISHED);
  }

  public void replace(String name, byte[] bytes) throws IOException {
    try (Draft draft = new Draft(folder, name)) {
      draft.write(bytes);
      draft.publish();
    }
  }

  /** What lies directly in a subfolder, which need not exist. */
  public List<Entry> list(String name) throws IOException {
    try (Stream<Entry> entries = folder.list(name)) {
      return entries.toList();
    } catch (FileNotFoundException | NoSuchFileException e) {
      return List.of();
    }
  }

  /** Whether it holds anything but its work folder. */
  public boolean hasContent() throws IOException {
    try (Stream<Entry> entries = folder.list("")) {
      return entries.anyMatch(entry -> !entry.name().equals(Folder.WORK));
    }
  }

  /** Moves all but the work folder into a folder inside that. */
  void moveContent(String into) throws IOException {
    try (Stream<Entry> entries = folder.list("")) {
      for (Iterator<String> names = entries.map(Entry::name).iterator(); names.hasNext(); ) {
        String name = names.next();
        if (!name.equals(Folder.WORK)) {
          folder.replace(name, into + "/" + name);
        }
      }
    }
  }

  /** Whether the files are the very ones that a receipt stands for, as far as it can tell. */
  public boolean matches(Receipt receipt) throws IOException {
    if (receipt.files() == null) {
      return true;
    }
    Map<String, Long> written = receipt.files();
    Map<String, Long> found = new HashMap<>();
    files()
        .files()
        .forEach(
            file -> {
              Receipt.tally(Names.text(file.name()), found);
              found.keySet().retainAll(written.keySet());
            });
    return found.equals(written);
  }

  /** Without the records. */
  Listing files() throws IOException {
    return Listing.of(folder, Set.of(folder.canonical(Folder.WORK), folder.canonical(ERRORS)));
  }

  /** A name that no other task or attempt has. */
  static String temporary() {
    return UNFINISHED + "/" + uniqueName();
  }

  private static String uniqueName() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }

  /**
   * Adds a row's file to an object store, and replaces none.
   *
   * @param mayExist false saves the question
   */
  void upload(String name, byte[] bytes, boolean mayExist) throws IOException {
    try {
      if (mayExist && folder.exists(name)) {
        requireSame(name, bytes);
      } else {
        replace(name, bytes);
      }
    } catch (InvalidPathException | FileAlreadyExistsException e) {
      throw BadName.refused(name, e);
    }
  }

  /** Writes a row's file under a new name in a temporary folder. */
  String stage(String into, byte[] bytes) throws IOException {
    String file = into + "/" + uniqueName();
    try (OutputStream out = folder.create(file)) {
      out.write(bytes);
    }
    return file;
  }

  /** Gives a staged file its name, and replaces none. */
  void publish(String file, String name) throws IOException {
    boolean isNew;
    try {
      isNew = folder.publish(file, name);
    } catch (IOException | IllegalArgumentException first) {
      if (!isAboutName(first)) {
        throw first;
      }
      isNew = renameAgain(file, name);
    }
    if (!isNew) {
      requireSame(name, Objects.requireNonNull(read(file)));
      folder.delete(file);
    }
  }

  /** The same content counts as written by an earlier attempt. */
  private void requireSame(String name, byte[] bytes) throws IOException {
    Entry there = folder.find(name);
    if (there == null) {
      throw new IOException("%s came and went".formatted(folder.describe(name)));
    }
    if (there.isFolder()
        || there.bytes() != bytes.length
        || !Arrays.equals(folder.read(there), bytes)) {
      throw BadName.repeated(Names.text(name));
    }
  }

  /** The name is at fault only if another works, and it then fails once more. */
  private boolean renameAgain(String file, String name) throws IOException {
    String other = temporary();
    folder.replace(file, other + "/file");
    try {
      if (folder.publish(other + "/file", name)) {
        return true;
      }
      folder.replace(other + "/file", file);
      return false;
    } catch (IOException | IllegalArgumentException e) {
      if (!isAboutName(e)) {
        throw e;
      }
      throw BadName.refused(name, e);
    } finally {
      folder.delete(other);
    }
  }

  private static boolean isAboutName(Exception failure) {
    return failure instanceof FileSystemException
        || failure instanceof FileAlreadyExistsException
        || failure instanceof ParentNotDirectoryException
        || failure instanceof IllegalArgumentException
        || (failure instanceof RemoteException remote
            && remote.getClassName().matches(".*(InvalidPath|PathComponentTooLong)Exception"));
  }
}
