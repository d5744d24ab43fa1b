package io.ocellus.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMREAD_UNCHANGED;

import io.ocellus.engine.Counter;
import io.ocellus.engine.DeviceChoice;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import io.ocellus.ops.encode.EncodeJpeg;
import io.ocellus.ops.encode.EncodeTiff;
import io.ocellus.ops.encode.ToTensor;
import io.ocellus.ops.histogram.Histogram;
import io.ocellus.ops.stats.PerceptualHash;
import io.ocellus.testing.OpenCv;
import io.ocellus.testing.Pictures;
import io.ocellus.testing.Runs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OperatorsTest {
  private final Random random = new Random(11);

  @ParameterizedTest
  @MethodSource("io.ocellus.ops.OperatorCases#all")
  void equalsItsReferenceOnEveryDevice(OperatorCases.Case each) {
    List<Object[]> rows =
        Pictures.awkward(random, each.channels(), each.depth()).stream()
            .map(image -> each.row(image, random))
            .toList();
    List<Runs.Results> results =
        Runs.DEVICES.stream().map(device -> Runs.run(device, each.pipeline(), rows)).toList();
    for (int i = 0; i < rows.size(); i++) {
      double[] numbers =
          Arrays.stream(rows.get(i)).skip(1).mapToDouble(Double.class::cast).toArray();
      Image image = (Image) rows.get(i)[0];
      Image expected = each.expected().apply(image, numbers);
      for (int device = 0; device < results.size(); device++) {
        Pictures.assertSame(
            results.get(device).first(i),
            expected,
            List.of(each, Runs.DEVICES.get(device), image.shape(), Arrays.toString(numbers)));
      }
    }
    assertThat(results.get(1).count(Counter.ROWS_IN_JAVA)).isZero();
  }

  @Test
  void histogramsCountEachChannel() {
    List<Image> images = new ArrayList<>(Pictures.awkward(random, 3, Depth.U8));
    images.add(Pictures.noise(random, new Shape(400, 300, 3, Depth.U8)));
    for (DeviceChoice device : Runs.DEVICES) {
      Runs.Results results =
          Runs.run(
              device, Runs.of(new Histogram("h"), 0, new Histogram.Counts()), Runs.rowsOf(images));
      for (int row = 0; row < images.size(); row++) {
        long[][] counts = new long[3][256];
        for (int i = 0; i < images.get(row).data().length; i++) {
          counts[i % 3][images.get(row).data()[i] & 0xff]++;
        }
        assertThat((long[][]) results.first(row)).isDeepEqualTo(counts);
      }
    }
  }

  @Test
  void tensorsFollowTheirFormula() {
    List<Double> mean = List.of(0.4, 0.5, 0.6);
    for (Image image : Pictures.awkward(random, 3, Depth.U8)) {
      boolean channelsFirst = random.nextBoolean();
      boolean rgb = random.nextBoolean();
      int pixels = (int) image.shape().pixels();
      float[] expected = new float[3 * pixels];
      for (int i = 0; i < expected.length; i++) {
        int channel = channelsFirst ? i / pixels : i % 3;
        int pixel = channelsFirst ? i % pixels : i / 3;
        int sample = image.data()[3 * pixel + (rgb ? 2 - channel : channel)] & 0xff;
        expected[i] = (float) ((sample / 255.0 - mean.get(channel)) / 0.25);
      }
      assertThat(
              Arrays.mismatch(
                  new ToTensor(mean, List.of(0.25), channelsFirst, rgb).read(image).data(),
                  expected))
          .isEqualTo(-1);
    }
  }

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
  void aHashTellsWhichFrequenciesAreStrong() {
    Image picture = Image.zeros(new Shape(32, 32, 1, Depth.U8));
    long wanted = 0xd2b4_96e1_5a3c_690fL;
    for (int i = 0; i < picture.data().length; i++) {
      double level = 128;
      for (int bit = 1; bit < 64; bit++) {
        level +=
            (wanted << bit < 0 ? 1.5 : -1.5)
                * Math.cos(Math.PI * (2 * (i % 32) + 1) * (bit % 8) / 64)
                * Math.cos(Math.PI * (2 * (i >> 5) + 1) * (bit >> 3) / 64);
      }
      picture.data()[i] = (byte) Math.round(level);
    }
    assertThat(Long.bitCount(wanted)).isEqualTo(32);
    assertThat(new PerceptualHash().read(picture)).isEqualTo(wanted);
  }

  @Test
  void openCvReadsTheTiffsExactlyAndTheJpegsClosely() {
    for (Depth depth : List.of(Depth.U8, Depth.U16, Depth.S16)) {
      // OpenCV multiplies an 8-bit alpha in.
      for (int channels : depth == Depth.U8 ? new int[] {1, 3} : new int[] {1, 3, 4}) {
        Image image = Pictures.noise(random, new Shape(17, 5, channels, depth));
        Pictures.assertSame(
            OpenCv.decode(new EncodeTiff().read(image), IMREAD_UNCHANGED), image, "tiff");
      }
    }
    for (int channels : new int[] {1, 3}) {
      Image image = Pictures.waves(random, new Shape(64, 48, channels, Depth.U8));
      Image ours = OpenCv.decode(new EncodeJpeg(95).read(image), IMREAD_UNCHANGED);
      assertThat(error(ours, image))
          .isLessThan(
              1.1 * error(OpenCv.decode(OpenCv.encode(".jpg", image), IMREAD_UNCHANGED), image));
      assertThat(new EncodeJpeg(30).read(image).length)
          .isLessThan(new EncodeJpeg(95).read(image).length);
    }
  }

  private static double error(Image copy, Image original) {
    return IntStream.range(0, original.data().length)
        .map(i -> Math.abs((copy.data()[i] & 0xff) - (original.data()[i] & 0xff)))
        .average()
        .orElseThrow();
  }
}
