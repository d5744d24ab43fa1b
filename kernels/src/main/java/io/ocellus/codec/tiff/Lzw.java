package io.ocellus.codec.tiff;

/** TIFF's LZW. Each string of its table is a stretch of the output so far. */
final class Lzw {
  private static final int CLEAR = 256;
  private static final int END = 257;
  private static final int FIRST_STRING = 258;
  private static final int MOST_BITS = 12;

  private Lzw() {}

  /** Returns how many bytes it wrote before the data ended or made no sense. */
  static int expand(byte[] packed, byte[] out) {
    // String n starts at starts[n], and ends one byte after the start of the next.
    int[] starts = new int[(1 << MOST_BITS) + 1];
    int next = FIRST_STRING;
    int written = 0;
    int window = 0;
    int held = 0;
    for (int at = 0; written < out.length; ) {
      int bits = Math.min(Integer.SIZE - Integer.numberOfLeadingZeros(next), MOST_BITS);
      for (; held < bits && at < packed.length; held += 8) {
        window = window << 8 | (packed[at++] & 0xff);
      }
      held -= bits;
      int code = (window >>> held) & ((1 << bits) - 1);
      if (held < 0 || code == END || code >= next) {
        break;
      }
      if (code == CLEAR) {
        next = FIRST_STRING;
        continue;
      }
      if (next < starts.length) {
        starts[next++] = written;
      }
      if (code < CLEAR) {
        out[written++] = (byte) code;
      } else {
        for (int from = starts[code]; from <= starts[code + 1] && written < out.length; from++) {
          out[written++] = out[from];
        }
      }
    }
    return written;
  }
}
