package io.ocellus.spark.source;

import io.ocellus.codec.formats.ImageFiles;
import io.ocellus.image.ImageException;
import io.ocellus.spark.files.BadFile;
import io.ocellus.spark.files.Listed;
import io.ocellus.spark.files.Shard;
import io.ocellus.spark.sql.TaskHeap;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A file's bytes, or why there are none. */
record Content(byte @Nullable [] bytes, @Nullable String error, boolean isSkipped) {
  static final Content UNREAD = new Content(null, null, false);
  static final Content SKIPPED = new Content(null, null, true);

  /** A larger file is read only if it starts as an image does, so that a film fills no heap. */
  private static final long SMALL = 64 << 20;

  /** Spark copies a row several times. */
  private static final int HEAP_SHARE = 6;

  private static final long LARGEST = Integer.MAX_VALUE - (1 << 16);

  static Content failed(String error) {
    return new Content(null, error, false);
  }

  static Content of(Listed file) throws IOException {
    return of(file, Content::readImage);
  }

  /** Of the member at which the shard stands. */
  static Content of(Shard shard, Shard.Member member) throws IOException {
    return of(shard, member, Content::readImage);
  }

  /** For a sample, whose large files need not be images. */
  static Content ofAny(Listed file) throws IOException {
    return of(file, (in, length) -> read(new byte[0], in, length));
  }

  static Content ofAny(Shard shard, Shard.Member member) throws IOException {
    return of(shard, member, (in, length) -> read(new byte[0], in, length));
  }

  private static Content of(Listed file, Listed.Reader<Content> reader) throws IOException {
    try {
      return file.read(reader);
    } catch (BadFile e) {
      return failed("the file cannot be read: " + e.getMessage());
    }
  }

  private static Content of(Shard shard, Shard.Member member, Listed.Reader<Content> reader)
      throws IOException {
    TaskHeap.awaitRoomForFile(heldBytes(member.length()));
    return member.isLink()
        ? failed(
            "the member is a link; tar stores the file itself with --dereference --hard-dereference")
        : shard.read(member, reader);
  }

  boolean isMissing() {
    return error != null && error.endsWith(BadFile.MISSING);
  }

  /** A file that is too large is refused unread. */
  static long heldBytes(long length) {
    return length > Math.min(LARGEST, Runtime.getRuntime().maxMemory() / HEAP_SHARE) ? 0 : length;
  }

  private static Content readImage(InputStream in, long length) throws IOException {
    byte[] head = in.readNBytes(length > SMALL ? ImageFiles.HEAD_BYTES : 0);
    try {
      if (length > SMALL) {
        ImageFiles.requireSupported(head);
      }
    } catch (ImageException e) {
      return failed(String.valueOf(e.getMessage()));
    }
    return read(head, in, length);
  }

  private static Content read(byte[] head, InputStream in, long length) throws IOException {
    if (length > LARGEST) {
      return failed("the file is larger than 2 GB");
    }
    if (length > Runtime.getRuntime().maxMemory() / HEAP_SHARE) {
      return failed(
          "the file has %d MB, and the executor's heap must be %d times that"
              .formatted(length >> 20, HEAP_SHARE));
    }
    byte[] bytes = Arrays.copyOf(head, (int) length);
    int rest = bytes.length - head.length;
    if (in.readNBytes(bytes, head.length, rest) < rest) {
      throw new EOFException("it is shorter than it says");
    }
    int next = in.read();
    return next < 0 ? new Content(bytes, null, false) : grown(bytes, (byte) next, in);
  }

  /** HDFS lists a file that is still open as shorter than it is. */
  private static Content grown(byte[] listed, byte next, InputStream in) throws IOException {
    byte[] rest = in.readNBytes((int) Math.max(0, SMALL - listed.length));
    if (in.read() >= 0) {
      return failed("the file has grown much since it was listed");
    }
    byte[] bytes =
        ByteBuffer.allocate(listed.length + 1 + rest.length)
            .put(listed)
            .put(next)
            .put(rest)
            .array();
    return new Content(bytes, null, false);
  }
}
