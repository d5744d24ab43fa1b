package io.ocellus.ops.motion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ocellus.image.Depth;
import io.ocellus.image.Heap;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Shape;
import io.ocellus.testing.Pictures;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CornerPeaksTest {
  @ParameterizedTest
  @ValueSource(doubles = {1e-300, 0.01, 0.5, 0.999, 1})
  void onlyThePeaksAboveTheShareOfTheGreatestAreKept(double quality) {
    Image noise = Pictures.noise(new Random(27), new Shape(300, 200, 1, Depth.U8));
    long[] all = new CornerPeaks(false, 0).read(noise).peaks();
    double greatest = Arrays.stream(all).mapToDouble(CornerPeaksTest::strength).max().orElseThrow();
    float least = (float) (greatest * quality);

    assertThat(new CornerPeaks(false, 0).with(quality).read(noise).peaks())
        .isEqualTo(Arrays.stream(all).filter(peak -> strength(peak) > least).toArray());
  }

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

  private static float strength(long peak) {
    return Float.intBitsToFloat(CornerPeaks.Found.bits(peak));
  }
}
