package io.ocellus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookaheadTest {
  @ParameterizedTest
  @CsvSource({
    "true, 5, 30, 2",
    "true, 40, 2, 2",
    "true, 40, 3, 3",
    "true, 40, 30, 4",
    "false, 40, 30, 2"
  })
  void growsOnlyWhileAGpuKeepsItWaiting(boolean isGpu, int percent, int batches, int depth) {
    Lookahead ahead = new Lookahead(isGpu);
    assertThat(ahead.now()).isEqualTo(1);
    ahead.open();
    for (long end = 100; end <= 100L * batches; end += 100) {
      ahead.waited(end - percent, end);
    }
    assertThat(ahead.now()).isEqualTo(depth);
  }
}
