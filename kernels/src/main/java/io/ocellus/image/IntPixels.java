package io.ocellus.image;

/**
 * Moves pixels of up to four bytes to and from ints, whose channels the JIT can take apart in
 * vectors. Each move is of four bytes, so a line needs room after its last pixel.
 *
 * <p>Offsets are stepped, since Java 17 makes slow code of an index that is multiplied by 3.
 */
public final class IntPixels {
  /** The bytes that a line needs beyond its pixels. */
  public static final int ROOM = Integer.BYTES;

  private IntPixels() {}

  public static void gather(byte[] line, int from, int step, int[] pixels) {
    for (int x = 0, at = from; x < pixels.length; x++, at += step) {
      pixels[x] = Bytes.getInt(line, at);
    }
  }

  public static void gather(byte[] line, int[] offsets, int[] pixels) {
    for (int x = 0; x < pixels.length; x++) {
      pixels[x] = Bytes.getInt(line, offsets[x]);
    }
  }

  public static void scatter(int[] pixels, byte[] line, int from, int step) {
    for (int x = 0, at = from; x < pixels.length; x++, at += step) {
      Bytes.putInt(line, at, pixels[x]);
    }
  }
}
