package io.ocellus.ops.filter;

import io.ocellus.image.Image;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs a {@link Filter} on the host, line by line. Its loops are short and use one index where they
 * can, since the JIT vectorises no others.
 *
 * @param <L> a line of sums
 */
abstract sealed class HostFilter<L>
    permits IntegerFilter,
        PillowColourFilter,
        LongFilter,
        FloatFilter,
        FloatColourFilter,
        WideFilter {
  private static final int MOST_KEPT_SUMS = 1 << 24;

  protected final Filter filter;
  protected final Image input;
  protected final int channels;

  protected HostFilter(Filter filter, Image input) {
    this.filter = filter;
    this.input = input;
    this.channels = input.shape().channels();
  }

  protected abstract L newLine(int samples);

  protected abstract void filterAcross(int line, L out);

  protected abstract void accumulate(L line, int weight, L sums);

  /** Rounds the sums into a line of the output, and sets them back to 0. */
  protected abstract void finish(L sums, Image output, int y);

  final void run(Image output) {
    Taps down = filter.down();
    int samples = output.shape().lineSamples();
    L sums = newLine(samples);
    // The lines that were last filtered across, since the next output needs most of them again.
    int slots = 1 + Math.min(down.count(), Math.max(4, Math.min(256, MOST_KEPT_SUMS / samples)));
    List<L> kept = Stream.generate(() -> newLine(samples)).limit(slots).toList();
    int[] keptLines = new int[slots];
    Arrays.fill(keptLines, Integer.MIN_VALUE);
    for (int y = 0; y < output.shape().height(); y++) {
      for (int k = 0; k < down.count(); k++) {
        int line = down.position(y, k);
        int slot = (line + 1) % slots;
        if (down.weight(y, k) == 0) {
          continue;
        }
        if (keptLines[slot] != line) {
          filterAcross(line, kept.get(slot));
          keptLines[slot] = line;
        }
        accumulate(kept.get(slot), down.weight(y, k), sums);
      }
      finish(sums, output, y);
    }
  }
}
