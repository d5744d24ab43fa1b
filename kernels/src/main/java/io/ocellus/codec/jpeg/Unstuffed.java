package io.ocellus.codec.jpeg;

import io.ocellus.image.ImageException;
import java.nio.ByteBuffer;

/**
 * A copy of entropy-coded data up to the next marker, without its stuffed bytes.
 *
 * @param marker its offset in the file
 */
record Unstuffed(int bytes, int marker) {
  static Unstuffed copy(byte[] file, int start, ByteBuffer out, int position) {
    int written = 0;
    for (int at = start; ; ) {
      int mark = Segments.nextMark(file, at);
      boolean isStuffed = file[mark + 1] == 0;
      int count = mark - at + (isStuffed ? 1 : 0);
      out.put(position + written, file, at, count);
      written += count;
      if (!isStuffed) {
        return new Unstuffed(written, mark);
      }
      at = mark + 2;
    }
  }

  static ImageException brokenOff() {
    return Segments.damaged("its scan is broken off by a marker");
  }
}
