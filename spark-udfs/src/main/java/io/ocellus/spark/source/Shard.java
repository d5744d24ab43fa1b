package io.ocellus.spark.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ocellus.spark.files.Listed;
import io.ocellus.spark.files.Names;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.jspecify.annotations.Nullable;

/** Reads the files of a tar archive in order, and throws where it is cut short or damaged. */
final class Shard implements Closeable {
  record Member(String path, long length, boolean isLink) {
    String key() {
      return Names.sampleKey(path);
    }

    String extension() {
      return path.substring(Math.min(key().length() + 1, path.length()));
    }
  }

  private static final Pattern ROOT = Pattern.compile("^(\\.?/)+");

  private final InputStream file;
  private final TarArchiveInputStream tar;
  private boolean sawEnd;

  Shard(Listed shard) throws IOException {
    file = shard.openUnpacked();
    tar =
        new TarArchiveInputStream(file, TarConstants.DEFAULT_RCDSIZE, UTF_8.name()) {
          // The library takes the end of the file for the end of the archive.
          @Override
          protected boolean isEOFRecord(byte @Nullable [] block) {
            boolean isEnd = super.isEOFRecord(block);
            sawEnd |= isEnd && block != null;
            return isEnd;
          }
        };
  }

  @Nullable Member next() throws IOException {
    for (TarArchiveEntry entry = entry(); entry != null; entry = entry()) {
      if (!entry.isCheckSumOK()) {
        throw new IOException("a header is damaged");
      }
      if (!entry.isDirectory()) {
        return new Member(
            ROOT.matcher(entry.getName()).replaceFirst(""),
            entry.getRealSize(),
            entry.isLink() || entry.isSymbolicLink());
      }
    }
    if (!sawEnd) {
      throw new IOException("it is truncated, or is no tar archive");
    }
    for (int padding = file.read(); padding >= 0; padding = file.read()) {
      if (padding != 0) {
        throw new IOException("data follows the mark of its end");
      }
    }
    return null;
  }

  /** Of the member that {@link #next} gave last. */
  Content content(Member member) throws IOException {
    return member.isLink()
        ? Content.failed(
            "the member is a link; tar stores the file itself with --dereference --hard-dereference")
        : Content.read(tar, member.length());
  }

  @Override
  public void close() throws IOException {
    tar.close();
  }

  private @Nullable TarArchiveEntry entry() throws IOException {
    try {
      return (TarArchiveEntry) tar.getNextEntry();
    } catch (RuntimeException e) {
      throw new IOException("a header is damaged", e);
    }
  }
}
