package io.ocellus.ops.motion;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StrongestFirstTest {
  @ParameterizedTest
  @CsvSource({"0, 9", "1, 9", "500, 1", "500, 9", "5000, 40", "5000, 1000000"})
  void itIsASort(int count, int kinds) {
    Random random = new Random(count + kinds);
    float[] strengths = new float[count];
    long[] peaks = new long[count];
    for (int pixel = 0; pixel < count; pixel++) {
      strengths[pixel] = (float) Math.pow(1 + random.nextInt(kinds), 3);
      peaks[pixel] = (long) Float.floatToIntBits(strengths[pixel]) << Integer.SIZE | pixel;
    }

    List<Integer> taken = new ArrayList<>();
    for (StrongestFirst sorted = new StrongestFirst(peaks); sorted.hasNext(); ) {
      taken.add(sorted.nextPixel());
    }

    assertThat(taken)
        .isEqualTo(
            IntStream.range(0, count)
                .boxed()
                .sorted(
                    Comparator.<Integer, Float>comparing(pixel -> strengths[pixel])
                        .thenComparing(pixel -> pixel)
                        .reversed())
                .toList());
  }
}
