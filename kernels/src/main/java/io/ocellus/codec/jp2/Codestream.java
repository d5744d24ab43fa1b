package io.ocellus.codec.jp2;

import io.ocellus.codec.FormatErrors;
import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * Walks the headers of a codestream for what OpenJPEG would not refuse: missing tiles, and blocks
 * without number.
 */
final class Codestream {
  private static final int CODING_STYLE = 0xff52;
  private static final int COMPONENT_STYLE = 0xff53;
  private static final int TILE_PART = 0xff90;
  private static final int DATA = 0xff93;
  private static final int END = 0xffd9;

  /** OpenJPEG takes about 500 bytes for each block, however few samples it has. */
  private static final int LEAST_SAMPLES_IN_A_BLOCK = 128;

  private static final int ALWAYS_GRANTED_BLOCKS = 1 << 16;

  /** It visits each precinct once for each layer. */
  private static final int MOST_PACKETS = 1 << 26;

  private Codestream() {}

  /** It has at most four components. */
  static void check(ByteBuffer stream, double samples, double tiles) {
    BitSet begun = new BitSet();
    int layers = 1;
    long partEnd = 0;
    for (int at = 2; stream.getChar(at) != END; ) {
      int marker = stream.getChar(at);
      if (marker == TILE_PART) {
        begun.set(stream.getChar(at + 4));
        long length = Integer.toUnsignedLong(stream.getInt(at + 6));
        partEnd = length == 0 ? stream.limit() - 2 : at + length;
      } else if (marker == CODING_STYLE) {
        layers = stream.getChar(at + 6);
        checkStyle(stream, at + 9, (stream.get(at + 4) & 1) != 0, samples, layers);
      } else if (marker == COMPONENT_STYLE) {
        checkStyle(stream, at + 6, (stream.get(at + 5) & 1) != 0, samples, layers);
      }
      long next = marker == DATA ? partEnd : at + 2L + stream.getChar(at + 2);
      if (marker < 0xff00 || next <= at || next > stream.limit() - 2) {
        throw FormatErrors.truncated("JPEG 2000");
      }
      at = (int) next;
    }
    if (begun.cardinality() < tiles) {
      throw FormatErrors.damaged("JPEG 2000", "it lacks some of its tiles");
    }
  }

  private static void checkStyle(
      ByteBuffer stream, int at, boolean hasPrecincts, double samples, int layers) {
    int levels = stream.get(at) & 0xff;
    double blocks = 0;
    double precincts = 0;
    for (int level = 0; level <= levels; level++) {
      int sizes = hasPrecincts ? stream.get(at + 5 + level) & 0xff : 0xff;
      double area = Math.scalb(samples, -2 * (levels - level));
      int across = Math.min((stream.get(at + 1) & 15) + 2, sizes & 15);
      int down = Math.min((stream.get(at + 2) & 15) + 2, sizes >> 4);
      blocks += Math.scalb(area, -across - down);
      precincts += Math.scalb(area, -(sizes & 15) - (sizes >> 4));
    }
    if (blocks > Math.max(ALWAYS_GRANTED_BLOCKS, samples / LEAST_SAMPLES_IN_A_BLOCK)
        || precincts * layers > MOST_PACKETS) {
      throw FormatErrors.unsupported(
          "a JPEG 2000 with %.0f blocks in %d layers".formatted(blocks, layers));
    }
  }
}
