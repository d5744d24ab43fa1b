package io.ocellus.ops.stats;

import io.ocellus.image.Image;
import io.ocellus.pipeline.Reader;
import java.math.BigInteger;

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
      Tally total = new Tally();
      for (int at = 0; at < tallies.data().length; at += Tally.BYTES) {
        total.merge(tallies.data(), at);
      }
      BigInteger spread =
          BigInteger.valueOf(total.squares)
              .multiply(BigInteger.valueOf(total.count))
              .subtract(BigInteger.valueOf(total.sum).pow(2));
      return new Stats(
          (double) total.min,
          (double) total.max,
          (double) total.sum / total.count,
          Math.sqrt(spread.doubleValue()) / total.count,
          total.nonzero);
    }
  }
}
