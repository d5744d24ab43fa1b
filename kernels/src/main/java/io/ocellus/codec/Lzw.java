package io.ocellus.codec;

/** The LZW of TIFF and of GIF. Each string of its table is a stretch of the output so far. */
public enum Lzw {
  /** Codes start at their highest bit, and grow one code early. */
  TIFF,
  /** Also that of the first TIFF writers. */
  GIF;

  public static final int MOST_BITS = 12;

  /** Returns how many bytes it wrote before the data ended or made no sense. */
  public int expand(byte[] packed, int literalBits, byte[] out) {
    int clear = 1 << literalBits;
    // String n starts at starts[n], and ends one byte after the start of the next.
    int[] starts = new int[(1 << MOST_BITS) + 1];
    int next = clear + 2;
    int written = 0;
    int window = 0;
    int held = 0;
    boolean isTiff = this == TIFF;
    for (int at = 0; written < out.length; ) {
      int bits =
          Math.min(
              Integer.SIZE - Integer.numberOfLeadingZeros(isTiff ? next : next - 1), MOST_BITS);
      for (; held < bits && at < packed.length; held += 8) {
        window =
            isTiff ? window << 8 | (packed[at++] & 0xff) : window | (packed[at++] & 0xff) << held;
      }
      held -= bits;
      int code = (isTiff ? window >>> held : window) & ((1 << bits) - 1);
      window >>>= isTiff ? 0 : bits;
      if (held < 0 || code == clear + 1 || code >= next) {
        break;
      }
      if (code == clear) {
        next = clear + 2;
        continue;
      }
      if (next < starts.length) {
        starts[next++] = written;
      }
      if (code < clear) {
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
