package io.ocellus.codec.jpeg;

import io.ocellus.image.ImageException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The scans of a progressive JPEG that sends every bit of every coefficient once, in order. */
record Progression(List<char[]> steps, List<Scan> scans) {
  /**
   * One scan, with the offsets of its data.
   *
   * @param components their places in the frame
   * @param codes one for each component, or none where DC values are refined
   * @param first with {@code last}, the band of coefficients
   * @param shift the lowest bit that it sends
   */
  record Scan(
      List<Integer> components,
      List<HuffmanTable> codes,
      int first,
      int last,
      boolean isRefining,
      int shift,
      int start,
      int end) {
    /** Scans of different chains touch different coefficients. */
    int chain() {
      return first == 0 ? 0 : 1 + components.get(0);
    }
  }

  /**
   * Null if there is anything unusual, restarts included, so that libjpeg alone judges the file.
   */
  static @Nullable Progression read(byte[] file, List<Frame.Component> components) {
    try {
      return new Parser(file, components).parse();
    } catch (BufferUnderflowException | ImageException e) {
      return null;
    }
  }

  private static final class Parser {
    private static final int UNSENT = -1;
    private static final int LARGEST_SHIFT = 13;

    private final Segments segments;
    private final List<Frame.Component> components;
    private final CodingTables tables = new CodingTables();

    /** For each coefficient of each component, the lowest bit that has been sent. */
    private final int[] lowestSent;

    private int marker = Segments.START_OF_SCAN;

    Parser(byte[] file, List<Frame.Component> components) {
      this.segments = new Segments(file);
      this.components = components;
      this.lowestSent = new int[64 * components.size()];
      Arrays.fill(lowestSent, UNSENT);
    }

    @Nullable Progression parse() {
      if (!tables.takeHeader(segments) || tables.restartInterval() != 0) {
        return null;
      }
      List<Scan> scans = new ArrayList<>();
      while (marker == Segments.START_OF_SCAN) {
        Scan scan = nextScan();
        if (scan == null || !isDue(scan) || !takeCodes()) {
          return null;
        }
        scans.add(scan);
      }
      List<char[]> steps = components.stream().map(tables::steps).filter(Objects::nonNull).toList();
      // libjpeg smooths a picture whose last bits are missing.
      boolean isWhole = Arrays.stream(lowestSent).allMatch(bit -> bit == 0);
      return marker == Segments.END_OF_IMAGE && isWhole && steps.size() == components.size()
          ? new Progression(steps, scans)
          : null;
    }

    private boolean takeCodes() {
      while (marker == Segments.HUFFMAN_TABLES) {
        int expectedStart = segments.end();
        boolean taken = tables.takeCodes(segments.payload());
        marker = segments.next();
        if (!taken || segments.start() != expectedStart) {
          return false;
        }
      }
      return true;
    }

    private @Nullable Scan nextScan() {
      ByteBuffer in = segments.payload();
      byte[] selectors = new byte[2 * (in.get() & 0xff)];
      in.get(selectors);
      int first = in.get() & 0xff;
      int last = in.get() & 0xff;
      int bits = in.get() & 0xff;
      boolean isRefining = bits > 15;
      int shift = bits & 15;
      List<Integer> places = new ArrayList<>();
      List<HuffmanTable> codes = new ArrayList<>();
      for (int place = 0;
          place < components.size() && 2 * places.size() < selectors.length;
          place++) {
        int at = 2 * places.size();
        if (components.get(place).id() == (selectors[at] & 0xff)) {
          places.add(place);
          if (first > 0 || !isRefining) {
            HuffmanTable code = tables.code(selectors[at + 1] & 0xff, first == 0);
            if (code == null) {
              return null;
            }
            codes.add(code);
          }
        }
      }
      boolean isLegal =
          !in.hasRemaining()
              && !places.isEmpty()
              && 2 * places.size() == selectors.length
              && (first == 0 ? last == 0 : first <= last && last < 64 && places.size() == 1)
              && (!isRefining || bits >> 4 == shift + 1)
              && shift <= LARGEST_SHIFT;
      int start = segments.end();
      marker = segments.next();
      return isLegal
          ? new Scan(places, codes, first, last, isRefining, shift, start, segments.start())
          : null;
    }

    /** Notes the scan's bits as sent, and says whether they were the next ones. */
    private boolean isDue(Scan scan) {
      for (int component : scan.components()) {
        for (int i = 64 * component + scan.first(); i <= 64 * component + scan.last(); i++) {
          if (lowestSent[i] != (scan.isRefining() ? scan.shift() + 1 : UNSENT)) {
            return false;
          }
          lowestSent[i] = scan.shift();
        }
        if (lowestSent[64 * component] == UNSENT) {
          return false;
        }
      }
      return true;
    }
  }
}
