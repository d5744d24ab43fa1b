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

  /** Null if the header has anything unusual, so that libjpeg alone judges such files. */
  static @Nullable BaselineScan read(byte[] file, List<Frame.Component> components) {
    Segments segments = new Segments(file);
    CodingTables tables = new CodingTables();
    try {
      return tables.takeHeader(segments) ? read(segments, tables, components) : null;
    } catch (BufferUnderflowException e) {
      return null;
    }
  }

  private static @Nullable BaselineScan read(
      Segments segments, CodingTables tables, List<Frame.Component> components) {
    ByteBuffer in = segments.payload();
    if (in.get() != components.size()) {
      return null;
    }
    List<Tables> chosen = new ArrayList<>();
    for (Frame.Component component : components) {
      int id = in.get() & 0xff;
      int selectors = in.get() & 0xff;
      char[] steps = tables.steps(component);
      HuffmanTable dc = tables.code(selectors, true);
      HuffmanTable ac = tables.code(selectors, false);
      if (id != component.id() || steps == null || dc == null || ac == null) {
        return null;
      }
      chosen.add(new Tables(steps, dc, ac));
    }
    boolean wholeSpectrum = in.get() == 0 && in.get() == 63 && in.get() == 0 && !in.hasRemaining();
    return wholeSpectrum
        ? new BaselineScan(chosen, tables.restartInterval(), segments.end())
        : null;
  }
}
