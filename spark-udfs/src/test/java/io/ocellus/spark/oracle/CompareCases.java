package io.ocellus.spark.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.bytedeco.opencv.global.opencv_core.*;
import static org.bytedeco.opencv.global.opencv_imgproc.*;

import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import io.ocellus.testing.OpenCv;
import io.ocellus.testing.Pictures;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.correlation.Covariance;
import org.bytedeco.opencv.opencv_core.*;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Rect;

final class CompareCases extends Cases {
  /** SSIM needs 7x7. */
  private static final String PADDED = "img_pad(img, 3, 3, 3, 3, 'replicate')";

  CompareCases() {
    for (int channels : new int[] {1, 3}) {
      add(
              "img_psnr(img, img_flip(img, 'vertical'))",
              channels,
              Depth.U8,
              NONE,
              (image, n) ->
                  new Values.Near(OpenCv.measure(image, in -> PSNR(in, flipped(in))), 1e-9))
          .alsoOn(random -> Pictures.noise(random, new Shape(500, 150, channels, Depth.U8)));
      add(
          "img_match(img, img_crop(img_flip(img, 'vertical'), 0, 0, n[0], n[1]))",
          channels,
          Depth.U8,
          (shape, random) ->
              new double[] {
                1 + random.nextInt(Math.min(shape.width(), 40)),
                1 + random.nextInt(Math.min(shape.height(), 20))
              },
          (image, n) -> (Values.Check) found -> assertIsBest((Map<?, ?>) found, scores(image, n)));
    }
    for (int channels = 1; channels <= 5; channels++) {
      add(
          "img_ssim(%1$s, img_flip(%1$s, 'vertical'))".formatted(PADDED),
          channels,
          Depth.U8,
          NONE,
          (image, n) -> new Values.Near(similarity(image), 1e-6));
    }
  }

  private static Mat flipped(Mat in) {
    Mat out = new Mat();
    flip(in, out, 0);
    return out;
  }

  /** Wang's formula, in doubles, window by window. */
  private static double similarity(Image image) {
    Image a =
        OpenCv.apply(image, (in, out) -> copyMakeBorder(in, out, 3, 3, 3, 3, BORDER_REPLICATE));
    Image b = OpenCv.apply(a, (in, out) -> flip(in, out, 0));
    int line = image.shape().lineSamples();
    return IntStream.range(0, (int) image.shape().samples())
        .mapToDouble(
            place -> {
              double[] x = window(a, place % line, place / line);
              double[] y = window(b, place % line, place / line);
              double meanX = StatUtils.mean(x);
              double meanY = StatUtils.mean(y);
              return (2 * meanX * meanY + 6.5025)
                  * (2 * new Covariance().covariance(x, y) + 58.5225)
                  / (meanX * meanX + meanY * meanY + 6.5025)
                  / (StatUtils.variance(x) + StatUtils.variance(y) + 58.5225);
            })
        .average()
        .orElseThrow();
  }

  private static double[] window(Image image, int sample, int top) {
    Shape shape = image.shape();
    double[] levels = new double[49];
    Arrays.setAll(
        levels,
        i ->
            image.data()[(top + i / 7) * shape.lineSamples() + sample + i % 7 * shape.channels()]
                & 0xff);
    return levels;
  }

  private static Image scores(Image image, double[] size) {
    return OpenCv.apply(
        image,
        (in, out) ->
            matchTemplate(
                in,
                flipped(in).apply(new Rect(0, 0, (int) size[0], (int) size[1])),
                out,
                TM_CCOEFF_NORMED));
  }

  private static void assertIsBest(Map<?, ?> found, Image scores) {
    float[] all = new float[(int) scores.shape().pixels()];
    ByteBuffer.wrap(scores.data()).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(all);
    assertThat((Float) found.get("score"))
        .isCloseTo(NumberUtils.max(all), within(1e-3f))
        .isCloseTo(
            all[(Integer) found.get("y") * scores.shape().width() + (Integer) found.get("x")],
            within(1e-3f));
  }
}
