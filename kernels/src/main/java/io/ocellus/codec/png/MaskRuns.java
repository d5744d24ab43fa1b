package io.ocellus.codec.png;

import io.ocellus.image.Bytes;
import io.ocellus.image.Image;
import java.nio.ByteBuffer;

/**
 * Deflates a mask as unfiltered lines of 0 and 255 without making those bytes: the runs come from
 * the bits, and the checksum from the runs. A line's filter byte counts as one more black pixel.
 */
final class MaskRuns {
  private static final int ADLER_MODULUS = 65521;

  private final RunDeflater deflater = new RunDeflater();
  private int runStart;
  private int isWhite;
  private long whites;
  private long twiceSumOfWhitePositions;

  private MaskRuns() {}

  static ByteBuffer deflate(Image mask) {
    MaskRuns runs = new MaskRuns();
    int lineBytes = mask.shape().width() + 1;
    int stride = mask.shape().rowBytes();
    int total = Math.multiplyExact(lineBytes, mask.shape().height());
    for (int y = 0; y < mask.shape().height(); y++) {
      for (int i = 0; i < stride; i += Long.BYTES) {
        runs.addWord(Bytes.getLong(mask.data(), y * stride + i), y * lineBytes + 1 + 8 * i);
      }
      if (runs.isWhite == 1) {
        runs.endRun((y + 1) * lineBytes);
      }
    }
    if (runs.runStart < total) {
      runs.endRun(total);
    }
    return runs.deflater.finish(runs.checksum(total));
  }

  private void addWord(long pixels, int position) {
    for (long changes = pixels ^ (pixels << 1 | isWhite); changes != 0; changes &= changes - 1) {
      endRun(position + Long.numberOfTrailingZeros(changes));
    }
  }

  private void endRun(int end) {
    int white = (end - runStart) & -isWhite;
    deflater.add(255 * isWhite, end - runStart);
    whites += white;
    twiceSumOfWhitePositions += white * (runStart + (end - 1L));
    runStart = end;
    isWhite ^= 1;
  }

  /** Adler-32's second sum counts each byte once for every position from its own to the end. */
  private int checksum(int total) {
    long first = 1 + 255 * whites;
    long second = total + 255 * ((whites * total - twiceSumOfWhitePositions / 2) % ADLER_MODULUS);
    return (int) (second % ADLER_MODULUS << 16 | first % ADLER_MODULUS);
  }
}
