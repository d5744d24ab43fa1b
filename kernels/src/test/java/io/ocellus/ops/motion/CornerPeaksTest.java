package io.ocellus.ops.motion;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ocellus.image.Depth;
import io.ocellus.image.Heap;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Shape;
import org.junit.jupiter.api.Test;

class CornerPeaksTest {
  @Test
  void aPatternWithAPeakInEveryPixelIsRefusedBeforeItFillsTheHeap() {
    int width = 4096;
    Image board = Image.zeros(new Shape(width, (int) (Heap.BULKY_ROW / 4 / width), 1, Depth.U8));
    for (int i = 0; i < board.data().length; i++) {
      board.data()[i] = (byte) (((i ^ i / width) & 2) * 100);
    }

    assertThatThrownBy(() -> new CornerPeaks(false, 0.01).read(board))
        .isInstanceOf(ImageException.class)
        .hasMessageContaining("img_corners has found more than");
  }
}
