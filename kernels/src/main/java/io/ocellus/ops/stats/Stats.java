package io.ocellus.ops.stats;

import io.ocellus.image.Bytes;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.pipeline.Reader;
import java.util.DoubleSummaryStatistics;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Statistics over all samples of all channels.
 *
 * @param stddev of the population
 */
public record Stats(double min, double max, double mean, double stddev, long nonzero) {
  /** Reads the output of {@link Tallies}. The sums are exact, so every device gives the same. */
  public record FromTallies() implements Reader {
    @Override
    public Stats read(Image tallies) {
      if (tallies.shape().depth() == Depth.F32) {
        return ofFloats(tallies.data());
      }
      Tally total = Tally.of(tallies);
      return new Stats(
          (double) total.min,
          (double) total.max,
          (double) total.sum / total.count,
          Math.sqrt(total.spread()) / total.count,
          total.nonzero);
    }
  }

  private static Stats ofFloats(byte[] data) {
    Supplier<DoubleStream> samples =
        () ->
            IntStream.range(0, data.length / Float.BYTES)
                .mapToDouble(i -> Float.intBitsToFloat(Bytes.getInt(data, i * Float.BYTES)));
    DoubleSummaryStatistics all = samples.get().summaryStatistics();
    double mean = all.getAverage();
    double variance = samples.get().map(v -> (v - mean) * (v - mean)).sum() / all.getCount();
    return new Stats(
        all.getMin(),
        all.getMax(),
        mean,
        Math.sqrt(variance),
        samples.get().filter(v -> v != 0).count());
  }
}
