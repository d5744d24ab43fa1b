package io.ocellus.ops.stats;

import io.ocellus.graph.ValueOperator;
import io.ocellus.image.Bytes;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.value.Composite;
import io.ocellus.value.Type;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Statistics over all samples of an image, or of one of its channels.
 *
 * @param stddev of the population
 */
public record Stats(double min, double max, double mean, double stddev, long nonzero)
    implements Composite {
  static final Type.Struct TYPE =
      new Type.Struct(
          new Type.Field("min", Type.Scalar.DOUBLE),
          new Type.Field("max", Type.Scalar.DOUBLE),
          new Type.Field("mean", Type.Scalar.DOUBLE),
          new Type.Field("stddev", Type.Scalar.DOUBLE),
          new Type.Field("nonzero", Type.Scalar.LONG));

  /** Reads the output of {@link Tallies}. The sums are exact, so every device gives the same. */
  public record FromTallies() implements ValueOperator {
    @Override
    public Type gives() {
      return TYPE;
    }

    @Override
    public Stats read(Image tallies) {
      return of(tallies, 0, 1);
    }
  }

  @Override
  public List<Object> fields() {
    return List.of(min, max, mean, stddev, nonzero);
  }

  /** Of the channels first, first + step and so on, where the step divides their number. */
  static Stats of(Image tallies, int first, int step) {
    if (tallies.shape().depth() == Depth.F32) {
      return ofFloats(tallies.data(), first, step);
    }
    Tally total = Tally.of(tallies, first, step);
    return new Stats(
        (double) total.min,
        (double) total.max,
        (double) total.sum / total.count,
        Math.sqrt(total.spread()) / total.count,
        total.nonzero);
  }

  private static Stats ofFloats(byte[] data, int first, int step) {
    Supplier<DoubleStream> samples =
        () ->
            IntStream.range(0, data.length / Float.BYTES / step)
                .mapToDouble(
                    i ->
                        Float.intBitsToFloat(Bytes.getInt(data, (first + i * step) * Float.BYTES)));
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
