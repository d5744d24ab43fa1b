package io.ocellus.codec.png;

import io.ocellus.image.Bytes;

/**
 * Undoes PNG's filters on pixels of up to four bytes. Each pixel waits for the one before, so its
 * samples are worked on side by side. Lines start with a pixel of zeros, and have room for an int
 * after their end.
 */
final class Unfilter {
  private static final int LOW_SEVEN = 0x7f7f7f7f;

  /** Not a power of two, which would crowd the table's middle into a few sets of the cache. */
  private static final int TABLE_STRIDE = 523;

  private static final int TABLE_MIDDLE = 255 * TABLE_STRIDE + 255;

  /** Paeth's prediction, by the upper and the left sample, all less the one in the corner. */
  private static final byte[] PREDICTIONS = predictions();

  private Unfilter() {}

  static void addLeft(byte[] filtered, byte[] here, int step, int end) {
    for (int i = step, left = 0; i < end; i += step) {
      left = add(Bytes.getInt(filtered, i), left);
      Bytes.putInt(here, i, left);
    }
  }

  static void addUpper(byte[] filtered, byte[] above, byte[] here, int end) {
    for (int i = 0; i < end; i++) {
      here[i] = (byte) (filtered[i] + above[i]);
    }
  }

  static void addMean(byte[] filtered, byte[] above, byte[] here, int step, int end) {
    for (int i = step, left = 0; i < end; i += step) {
      int up = Bytes.getInt(above, i);
      left = add(Bytes.getInt(filtered, i), (left & up) + ((left ^ up) >> 1 & LOW_SEVEN));
      Bytes.putInt(here, i, left);
    }
  }

  static void addPaeth(byte[] filtered, byte[] above, byte[] here, int step, int end) {
    if (step >= 3) {
      addPaethOfColours(filtered, above, here, step, end);
    }
    for (int channel = step >= 3 ? 3 : 0; channel < step; channel++) {
      for (int i = step + channel, left = 0, corner = 0; i < end; i += step) {
        int up = above[i] & 0xff;
        left = paeth(filtered[i] + corner, left, up, corner);
        here[i] = (byte) left;
        corner = up;
      }
    }
  }

  private static void addPaethOfColours(
      byte[] filtered, byte[] above, byte[] here, int step, int end) {
    int red = 0;
    int green = 0;
    int blue = 0;
    for (int i = step, corner = 0; i < end; i += step) {
      int up = Bytes.getInt(above, i);
      int own = add(Bytes.getInt(filtered, i), corner);
      red = paeth(own, red, up & 0xff, corner & 0xff);
      green = paeth(own >> 8, green, up >> 8 & 0xff, corner >> 8 & 0xff);
      blue = paeth(own >> 16, blue, up >> 16 & 0xff, corner >> 16 & 0xff);
      Bytes.putInt(here, i, red | green << 8 | blue << 16);
      corner = up;
    }
  }

  /** Takes the filtered sample plus the corner. */
  private static int paeth(int own, int left, int up, int corner) {
    return (own + PREDICTIONS[TABLE_MIDDLE + (up - corner) * TABLE_STRIDE - corner + left]) & 0xff;
  }

  /** Byte by byte, with no carries. */
  private static int add(int a, int b) {
    return ((a & LOW_SEVEN) + (b & LOW_SEVEN)) ^ ((a ^ b) & ~LOW_SEVEN);
  }

  private static byte[] predictions() {
    byte[] table = new byte[2 * TABLE_MIDDLE + 1];
    for (int up = -255; up <= 255; up++) {
      for (int left = -255; left <= 255; left++) {
        table[TABLE_MIDDLE + up * TABLE_STRIDE + left] = (byte) PaethFilter.predict(left, up, 0);
      }
    }
    return table;
  }
}
