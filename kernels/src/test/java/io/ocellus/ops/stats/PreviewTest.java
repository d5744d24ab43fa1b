package io.ocellus.ops.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMREAD_UNCHANGED;

import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import io.ocellus.testing.OpenCv;
import io.ocellus.testing.Pictures;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PreviewTest {
  private final Random random = new Random(7);

  @Test
  void keepsTheProportionsAndLeavesASmallImageAsItIs() {
    for (Image image : Pictures.awkward(random, 3, Depth.U8)) {
      int size = 1 + random.nextInt(200);
      Shape shape = image.shape();
      Image shown = shown(image, size);
      double scale = size / (double) Math.max(shape.width(), shape.height());
      if (scale >= 1) {
        Pictures.assertSame(shown, image, size);
      } else {
        assertThat(Math.max(shown.shape().width(), shown.shape().height())).isEqualTo(size);
        assertThat((double) shown.shape().width()).isCloseTo(scale * shape.width(), within(1.0));
        assertThat((double) shown.shape().height()).isCloseTo(scale * shape.height(), within(1.0));
      }
    }
  }

  @Test
  void averagesWhatEachPixelCovers() {
    for (int channels : new int[] {1, 3, 4}) {
      Image image = Pictures.noise(random, new Shape(21, 9, channels, Depth.U8));
      Image expected = Image.zeros(new Shape(7, 3, channels, Depth.U8));
      int[] sums = new int[expected.data().length];
      for (int i = 0; i < image.data().length; i++) {
        int x = i / channels % 21;
        int y = i / channels / 21;
        sums[(y / 3 * 7 + x / 3) * channels + i % channels] += image.data()[i] & 0xff;
      }
      for (int i = 0; i < sums.length; i++) {
        expected.data()[i] = (byte) ((sums[i] + 4) / 9);
      }
      Pictures.assertSame(shown(image, 7), expected, channels);
    }
  }

  private static Image shown(Image image, int size) {
    return OpenCv.decode(new Preview(size).read(image).png(), IMREAD_UNCHANGED);
  }
}
