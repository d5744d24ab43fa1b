package io.ocellus.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMREAD_UNCHANGED;

import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import io.ocellus.ops.encode.EncodeTiff;
import io.ocellus.ops.hash.PerceptualHash;
import io.ocellus.testing.OpenCv;
import io.ocellus.testing.Pictures;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OperatorsTest {
  private final Random random = new Random(11);

  /** The hash rounds its cosines, which can tip a term that lies at the median. */
  @Test
  void hashesFollowAnExactCosineTransform() {
    int differing = 0;
    for (int round = 0; round < 50; round++) {
      Image gray = Pictures.noise(random, new Shape(32, 32, 1, Depth.U8));
      double[] terms = new double[64];
      for (int i = 0; i < 64 * 1024; i++) {
        int term = i / 1024;
        terms[term] +=
            (gray.data()[i % 1024] & 0xff)
                * Math.cos(Math.PI * (2 * (i % 32) + 1) * (term % 8) / 64)
                * Math.cos(Math.PI * (2 * ((i % 1024) >> 5) + 1) * (term >> 3) / 64);
      }
      double middle = Arrays.stream(terms).sorted().toArray()[31];
      long expected =
          Arrays.stream(terms)
              .mapToLong(term -> term > middle ? 1 : 0)
              .reduce(0, (hash, bit) -> hash << 1 | bit);
      differing += Long.bitCount(expected ^ new PerceptualHash().read(gray));
    }
    assertThat(differing).isLessThanOrEqualTo(4);
  }

  @Test
  void openCvReadsTheTiffsExactly() {
    for (Depth depth : List.of(Depth.U8, Depth.U16, Depth.S16)) {
      // OpenCV multiplies an 8-bit alpha in.
      for (int channels : depth == Depth.U8 ? new int[] {1, 3} : new int[] {1, 3, 4}) {
        Image image = Pictures.noise(random, new Shape(17, 5, channels, depth));
        Pictures.assertSame(
            OpenCv.decode(new EncodeTiff().read(image), IMREAD_UNCHANGED), image, "tiff");
      }
    }
  }
}
