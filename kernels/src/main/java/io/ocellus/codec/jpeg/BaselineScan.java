package io.ocellus.codec.jpeg;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a sequential JPEG whose first scan holds all its components.
 *
 * @param restartInterval in MCUs; 0 for none
 * @param start the offset of the entropy-coded data
 */
record BaselineScan(List<Tables> components, int restartInterval, int start) {
  /** One component's tables. The 64 quantisation steps are in zigzag order. */
  record Tables(char[] steps, HuffmanTable dc, HuffmanTable ac) {}

  private static final int SLOTS = 4;

  /** Null if the header has anything unusual, so that libjpeg alone judges such files. */
  static @Nullable BaselineScan read(byte[] file, Frame frame) {
    try {
      return new Parser(frame).parse(new Segments(file));
    } catch (BufferUnderflowException e) {
      return null;
    }
  }

  private static final class Parser {
    private final Frame frame;
    private final char[] @Nullable [] steps = new char[SLOTS][];

    /** The DC tables, and then the AC tables. */
    private final @Nullable HuffmanTable[] codes = new HuffmanTable[2 * SLOTS];

    private int restartInterval;

    Parser(Frame frame) {
      this.frame = frame;
    }

    @Nullable BaselineScan parse(Segments segments) {
      while (true) {
        int expectedStart = segments.end();
        int marker = segments.next();
        if (segments.start() != expectedStart) {
          return null;
        }
        if (marker == Segments.START_OF_SCAN) {
          return scan(segments.payload(), segments.end());
        }
        if (!take(marker, segments.payload())) {
          return null;
        }
      }
    }

    private boolean take(int marker, ByteBuffer in) {
      return switch (marker) {
        case Segments.QUANTISATION_TABLES -> takeSteps(in);
        case Segments.HUFFMAN_TABLES -> takeCodes(in);
        case Segments.RESTART_INTERVAL -> {
          restartInterval = in.getChar();
          yield !in.hasRemaining();
        }
        case Segments.BASELINE, Segments.EXTENDED, Segments.COMMENT -> true;
        default -> marker >= Segments.APP0 && marker <= Segments.APP15;
      };
    }

    private boolean takeSteps(ByteBuffer in) {
      do {
        int kind = in.get() & 0xff;
        if ((kind & ~0x13) != 0) {
          return false;
        }
        char[] table = new char[64];
        for (int i = 0; i < table.length; i++) {
          table[i] = kind > 0x0f ? in.getChar() : (char) (in.get() & 0xff);
        }
        steps[kind & 3] = table;
      } while (in.hasRemaining());
      return true;
    }

    private boolean takeCodes(ByteBuffer in) {
      do {
        int kind = in.get() & 0xff;
        byte[] counts = new byte[HuffmanTable.LENGTHS];
        in.get(counts);
        int total = 0;
        for (byte count : counts) {
          total += count & 0xff;
        }
        if ((kind & ~0x13) != 0 || total > HuffmanTable.MOST_SYMBOLS) {
          return false;
        }
        byte[] symbols = new byte[total];
        in.get(symbols);
        codes[(kind >> 4) * SLOTS + (kind & 3)] = new HuffmanTable(counts, symbols);
      } while (in.hasRemaining());
      return true;
    }

    private @Nullable BaselineScan scan(ByteBuffer in, int start) {
      if (in.get() != frame.components().size()) {
        return null;
      }
      List<Tables> components = new ArrayList<>();
      int lastId = -1;
      for (Frame.Component component : frame.components()) {
        int id = in.get() & 0xff;
        int slots = in.get() & 0xff;
        if (id != component.id()
            || id <= lastId
            || (slots & ~0x33) != 0
            || component.quantisationTable() >= SLOTS) {
          return null;
        }
        char[] ownSteps = steps[component.quantisationTable()];
        HuffmanTable dc = codes[slots >> 4];
        HuffmanTable ac = codes[SLOTS + (slots & 3)];
        if (ownSteps == null
            || dc == null
            || ac == null
            || !dc.isSound(true)
            || !ac.isSound(false)) {
          return null;
        }
        components.add(new Tables(ownSteps, dc, ac));
        lastId = id;
      }
      boolean wholeSpectrum =
          in.get() == 0 && in.get() == 63 && in.get() == 0 && !in.hasRemaining();
      return wholeSpectrum ? new BaselineScan(components, restartInterval, start) : null;
    }
  }
}
