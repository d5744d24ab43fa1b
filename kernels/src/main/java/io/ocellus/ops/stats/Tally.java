package io.ocellus.ops.stats;

import io.ocellus.image.Bytes;
import io.ocellus.image.Image;
import java.math.BigInteger;

/** Running totals over samples, stored as the struct of the same name in {@code tallies.cl}. */
final class Tally {
  static final int BYTES = 6 * Long.BYTES;

  long min = Long.MAX_VALUE;
  long max = Long.MIN_VALUE;
  long sum;
  long squares;
  long nonzero;
  long count;

  /** The sum of the stored tallies first, first + step and so on. */
  static Tally of(Image tallies, int first, int step) {
    Tally total = new Tally();
    for (int at = first * BYTES; at < tallies.data().length; at += step * BYTES) {
      total.merge(tallies.data(), at);
    }
    return total;
  }

  /** The variance times the square of the count. */
  double spread() {
    return BigInteger.valueOf(squares)
        .multiply(BigInteger.valueOf(count))
        .subtract(BigInteger.valueOf(sum).pow(2))
        .doubleValue();
  }

  void add(int sample, long times) {
    if (times > 0) {
      min = Math.min(min, sample);
      max = Math.max(max, sample);
      sum += sample * times;
      squares += sample * times * sample;
      nonzero += times * ((sample | -sample) >>> 31);
      count += times;
    }
  }

  void addEach(int[] samples, int first, int step) {
    for (int at = first; at < samples.length; at += step) {
      add(samples[at], 1);
    }
  }

  private void merge(byte[] stored, int at) {
    min = Math.min(min, Bytes.getLong(stored, at));
    max = Math.max(max, Bytes.getLong(stored, at + 8));
    sum += Bytes.getLong(stored, at + 16);
    squares += Bytes.getLong(stored, at + 24);
    nonzero += Bytes.getLong(stored, at + 32);
    count += Bytes.getLong(stored, at + 40);
  }

  void store(byte[] stored, int at) {
    long[] fields = {min, max, sum, squares, nonzero, count};
    for (int i = 0; i < fields.length; i++) {
      Bytes.putLong(stored, at + i * Long.BYTES, fields[i]);
    }
  }
}
