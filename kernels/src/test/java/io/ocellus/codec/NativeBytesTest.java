package io.ocellus.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class NativeBytesTest {
  @Test
  void blocksInUseShareNothingWhateverWasUsedBefore() {
    Random random = new Random(1);
    for (int count : new int[] {100, 1, 5 << 20, 3000, 17 << 20, 7}) {
      byte[] first = new byte[count];
      byte[] second = new byte[count];
      random.nextBytes(first);
      random.nextBytes(second);
      try (NativeBytes outer = NativeBytes.copyOf(first);
          NativeBytes inner = NativeBytes.copyOf(second)) {
        assertThat(outer.buffer().capacity()).isEqualTo(count);
        assertThat(outer.toArray()).isEqualTo(first);
        assertThat(inner.toArray()).isEqualTo(second);
      }
    }
  }
}
