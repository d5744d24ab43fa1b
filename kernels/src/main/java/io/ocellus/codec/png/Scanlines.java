package io.ocellus.codec.png;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A PNG that is not interlaced and whose chunks are in good order. The quick decoders take only
 * these, and leave to the JDK whatever else they meet in one.
 *
 * @param samples in a pixel
 * @param palette BGRA, of indices and of gray up to 8 bits; else empty
 * @param key the transparent colour's red, green and blue, where there is no palette; else -1
 * @param chunks the IDAT chunks, whole
 */
record Scanlines(
    int width,
    int height,
    int bits,
    int samples,
    boolean isIndexed,
    byte[] palette,
    int[] key,
    List<ByteBuffer> chunks,
    int deflatedBytes) {
  private static final int MOST_BYTES = 1 << 28;

  /** Deflate takes at least two bits for 258 bytes. */
  private static final int MOST_INFLATION = 1032;

  /** The samples in a pixel, for each colour type. */
  private static final int[] SAMPLES = {1, 0, 3, 1, 2, 0, 4};

  /**
   * Null for any other file. Its header is sound, and the transparency is a whole chunk or nothing.
   */
  static @Nullable Scanlines of(byte[] file, ByteBuffer transparency) {
    Chunks chunks = new Chunks(file);
    chunks.next();
    ByteBuffer header = chunks.data();
    int bits = header.get(8);
    int type = header.get(9);
    if (!isKnown(type, bits) || header.get(10) != 0 || header.getShort(11) != 0) {
      return null;
    }
    ByteBuffer colors = null;
    List<ByteBuffer> data = new ArrayList<>();
    int deflatedBytes = 0;
    for (String name = ""; !name.equals("IEND"); ) {
      name = chunks.hasNext() ? chunks.next() : null;
      if (name == null || name.equals("IHDR")) {
        return null;
      } else if (name.equals("IDAT")) {
        data.add(chunks.whole());
        deflatedBytes += chunks.data().limit();
      } else if (name.equals("PLTE")) {
        if (colors != null || !data.isEmpty() || !isPalette(chunks, type, bits)) {
          return null;
        }
        colors = chunks.data();
      }
    }
    ByteBuffer clear =
        transparency.hasRemaining()
            ? transparency.slice(8, transparency.limit() - Chunks.FRAME_BYTES)
            : transparency;
    boolean isIndexed = (type & PngFile.USES_PALETTE) != 0;
    if (isIndexed && colors == null) {
      return null;
    }
    int[] key = new int[3];
    Arrays.setAll(
        key, c -> isIndexed || !clear.hasRemaining() ? -1 : clear.getChar(2 * c % clear.limit()));
    byte[] palette =
        isIndexed
            ? palette(requireNonNull(colors), clear)
            : type == 0 && bits <= 8 ? grays(bits, key[0]) : new byte[0];
    Scanlines lines =
        new Scanlines(
            header.getInt(0),
            header.getInt(4),
            bits,
            SAMPLES[type],
            isIndexed,
            palette,
            key,
            data,
            deflatedBytes);
    return lines.isOfUsualSize() ? lines : null;
  }

  /** With a palette that gives each index as its own gray level. */
  Scanlines withoutColors() {
    byte[] own = new byte[palette.length == 0 ? 0 : 4 << bits];
    for (int i = 0; i < own.length; i++) {
      own[i] = (byte) (i / 4);
    }
    return new Scanlines(width, height, bits, samples, isIndexed, own, key, chunks, deflatedBytes);
  }

  /** How far back a filter looks. */
  int pixelBytes() {
    return Math.max(1, samples * bits / 8);
  }

  /** With the filter's type in front. */
  int lineBytes() {
    return 1 + (int) (((long) width * samples * bits + 7) / 8);
  }

  int bytes() {
    return lineBytes() * height;
  }

  /** Joins the chunks' data. Says no if a checksum is wrong. */
  boolean copyDeflated(ByteBuffer out, int position) {
    int at = position;
    for (ByteBuffer chunk : chunks) {
      if (!Chunks.checksumHolds(chunk)) {
        return false;
      }
      int length = chunk.limit() - Chunks.FRAME_BYTES;
      out.put(at, chunk, 8, length);
      at += length;
    }
    return true;
  }

  private boolean isOfUsualSize() {
    double bytes = (2 + (double) width * samples * bits / 8) * height;
    return deflatedBytes > 6
        && deflatedBytes < MOST_BYTES
        && bytes < MOST_BYTES
        && bytes() <= (long) MOST_INFLATION * deflatedBytes;
  }

  private static boolean isKnown(int type, int bits) {
    if (type < 0 || type >= SAMPLES.length || SAMPLES[type] == 0 || Integer.bitCount(bits) != 1) {
      return false;
    }
    return bits >= (SAMPLES[type] == 1 ? 1 : 8)
        && bits <= ((type & PngFile.USES_PALETTE) == 0 ? 16 : 8);
  }

  private static boolean isPalette(Chunks chunk, int type, int bits) {
    int length = chunk.data().limit();
    return (type & PngFile.USES_COLOR) != 0
        && length > 0
        && length % 3 == 0
        && length / 3 <= 1 << Math.min(bits, 8)
        && chunk.checksumHolds();
  }

  private static byte[] palette(ByteBuffer colors, ByteBuffer alphas) {
    ByteBuffer palette = ByteBuffer.allocate(colors.limit() / 3 * 4);
    for (int i = 0; palette.hasRemaining(); i++) {
      palette.put(colors.get(3 * i + 2)).put(colors.get(3 * i + 1)).put(colors.get(3 * i));
      palette.put(i < alphas.limit() ? alphas.get(i) : -1);
    }
    return palette.array();
  }

  private static byte[] grays(int bits, int clearLevel) {
    byte[] palette = new byte[4 << bits];
    for (int level = 0; level < 1 << bits; level++) {
      Arrays.fill(palette, 4 * level, 4 * level + 3, (byte) (level * 255 / ((1 << bits) - 1)));
      palette[4 * level + 3] = (byte) (level == clearLevel ? 0 : 255);
    }
    return palette;
  }
}
