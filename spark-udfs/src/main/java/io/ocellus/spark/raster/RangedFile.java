package io.ocellus.spark.raster;

import io.ocellus.codec.FileBytes;
import io.ocellus.image.ImageException;
import io.ocellus.spark.files.BadFile;
import io.ocellus.spark.files.Listed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** Reads a file by ranges, which grow for as long as the reads follow each other. */
final class RangedFile implements FileBytes {
  private static final int SHORTEST = 1 << 14;
  private static final int LONGEST = 1 << 22;

  /** A TIFF's offsets, its lengths and the pixels of each plane lie apart. */
  private static final int MOST_KEPT = 8;

  private record Range(long start, byte[] bytes) {
    long end() {
      return start + bytes.length;
    }
  }

  private final Listed file;
  private final Deque<Range> kept = new ArrayDeque<>();

  RangedFile(Listed file) {
    this.file = file;
  }

  @Override
  public long length() {
    return file.entry().bytes();
  }

  @Override
  public ByteBuffer read(long position, int bytes) {
    Range range = null;
    int ahead = SHORTEST;
    for (Iterator<Range> each = kept.iterator(); range == null && each.hasNext(); ) {
      Range known = each.next();
      if (position >= known.start() && position <= known.end()) {
        each.remove();
        range = position + bytes <= known.end() ? known : null;
        ahead = (int) Math.min(LONGEST, Math.max(ahead, 2L * known.bytes().length));
      }
    }
    if (range == null) {
      range = fetch(position, (int) Math.min(Math.max(bytes, ahead), length() - position));
    }
    kept.addFirst(range);
    if (kept.size() > MOST_KEPT) {
      kept.removeLast();
    }
    return ByteBuffer.wrap(range.bytes()).slice((int) (position - range.start()), bytes);
  }

  private Range fetch(long position, int bytes) {
    try {
      byte[] found = file.read(position, bytes);
      if (found.length < bytes) {
        throw new ImageException("the file has become shorter since it was listed");
      }
      return new Range(position, found);
    } catch (BadFile e) {
      throw new ImageException("the file cannot be read: " + e.getMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
