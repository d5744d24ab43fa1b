package io.ocellus.codec.jpeg;

import io.ocellus.device.Span;
import io.ocellus.image.Bytes;
import java.nio.ByteBuffer;

/**
 * Copies a scan's data for the device, without its stuffed bytes and restart markers, and cuts each
 * restart interval into pieces. The copy has to be made anyway, and this adds little to it.
 *
 * <p>It writes the number of pieces, then each piece's first byte and interval, then one more such
 * pair for the end, and from {@link #dataOffset} on the data.
 */
record EntropyStream(byte[] file, int start, int intervals) {
  /** Long enough that a decoder which starts blind has mostly found its footing by the end. */
  static final int PIECE_BYTES = 256;

  static final int PIECES_OFFSET = Span.ALIGNMENT;

  /** Positions in bits must fit 31 bits. */
  private static final int LONGEST = 1 << 27;

  /** The device reads up to three words ahead of a symbol that may itself end a word late. */
  private static final int READ_AHEAD = 20;

  private static final int PIECE_ENTRY_BYTES = 2 * Integer.BYTES;

  boolean isPlausible() {
    return length() <= LONGEST && intervals <= length() / 3;
  }

  int mostPieces() {
    return length() / PIECE_BYTES + intervals;
  }

  int dataOffset() {
    return (int) Span.aligned(PIECES_OFFSET + (mostPieces() + 1L) * PIECE_ENTRY_BYTES);
  }

  int bytes() {
    return dataOffset() + length() + READ_AHEAD;
  }

  /** Throws unless each interval has data and is followed by the marker that is due. */
  void write(ByteBuffer out, int position) {
    int data = position + dataOffset();
    int entry = position + PIECES_OFFSET;
    int written = 0;
    int at = start;
    for (int interval = 0; interval < intervals; interval++) {
      int first = written;
      int code;
      do {
        int mark = nextMark(at);
        code = file[mark + 1] & 0xff;
        int count = mark - at + (code == 0 ? 1 : 0);
        out.put(data + written, file, at, count);
        written += count;
        at = mark + 2;
      } while (code == 0);
      int due =
          interval == intervals - 1 ? Segments.END_OF_IMAGE : Segments.FIRST_RESTART + interval % 8;
      if (code != due || written == first) {
        throw Segments.damaged("its scan is broken off by a marker");
      }
      for (int piece = first; piece < written; piece += PIECE_BYTES, entry += PIECE_ENTRY_BYTES) {
        out.putInt(entry, piece).putInt(entry + Integer.BYTES, interval);
      }
    }
    out.putInt(entry, written).putInt(entry + Integer.BYTES, intervals);
    out.putInt(position, (entry - position - PIECES_OFFSET) / PIECE_ENTRY_BYTES);
  }

  private int length() {
    return file.length - start;
  }

  /** The offset of the next 0xff, which is not the file's last byte. */
  private int nextMark(int from) {
    int at = from;
    for (; at < file.length - Long.BYTES; at += Long.BYTES) {
      long word = Bytes.getLong(file, at);
      long marks =
          ((word & 0x7f7f7f7f7f7f7f7fL) + 0x0101010101010101L) & word & 0x8080808080808080L;
      if (marks != 0) {
        return at + (Long.numberOfTrailingZeros(marks) >> 3);
      }
    }
    for (; at < file.length - 1; at++) {
      if (file[at] == (byte) 0xff) {
        return at;
      }
    }
    throw Segments.truncated();
  }
}
