package io.ocellus.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class TensorViewTest {
  @Test
  void rowsAreAlignedAndHigherAxesAreDense() {
    assertThat(TensorView.of(0, 2, 16, 5, 3, 2, 7).axes())
        .extracting(TensorView.Axis::stride)
        .containsExactly(2L, 16L, 48L, 96L);
  }

  @Test
  void aSliceSharesItsParentsMemory() {
    ByteBuffer buffer = ByteBuffer.allocate(16);
    TensorView whole = TensorView.of(2, 1, 4, 3, 3);
    whole.write(buffer, new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9});
    byte[] corner = new byte[4];
    whole.slice(0, 1, 2).slice(1, 1, 2).read(buffer, corner);

    assertThat(buffer.array()).containsExactly(0, 0, 1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 0, 0);
    assertThat(corner).containsExactly(5, 6, 8, 9);
  }

  @Test
  void theValidRegionShrinksAndFollowsSlices() {
    TensorView view = TensorView.of(0, 1, 1, 10).shrinkValid(0, 2, 3);
    assertThat(view.slice(0, 1, 8).axes()).containsExactly(new TensorView.Axis(8, 1, 1, 6));
    assertThat(view.slice(0, 8, 2).axes()).containsExactly(new TensorView.Axis(2, 1, 0, 0));
    assertThat(view.shrinkValid(0, 4, 4).axes()).containsExactly(new TensorView.Axis(10, 1, 6, 6));
  }

  @Test
  void viewsOutsideTheTensorAreRefused() {
    assertThatThrownBy(() -> TensorView.of(0, 1, 1, 4).slice(0, 3, 2))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> TensorView.of(0, 1, 1, 1, 1, 1, 1, 1)).hasMessageContaining("1 to 4");
  }
}
