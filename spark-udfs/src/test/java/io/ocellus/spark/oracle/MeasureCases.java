package io.ocellus.spark.oracle;

import static org.bytedeco.opencv.global.opencv_core.CV_16S;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_BGR2GRAY;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_AREA;
import static org.bytedeco.opencv.global.opencv_imgproc.Laplacian;
import static org.bytedeco.opencv.global.opencv_imgproc.cvtColor;
import static org.bytedeco.opencv.global.opencv_imgproc.resize;

import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Samples;
import io.ocellus.image.Shape;
import io.ocellus.testing.OpenCv;
import io.ocellus.testing.Pictures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bytedeco.opencv.opencv_core.Size;

final class MeasureCases extends Cases {
  private static final double[] MEANS = {0.4, 0.5, 0.6};

  MeasureCases() {
    add("img_stats(img)", 1, Depth.U8, NONE, (image, n) -> stats(image));
    add("img_stats(img)", 3, Depth.U8, NONE, (image, n) -> stats(image))
        .alsoOn(random -> Pictures.noise(random, new Shape(301, 250, 3, Depth.U8)));
    add("img_stats(img)", 2, Depth.U8, NONE, (image, n) -> stats(image));
    add("img_stats(img)", 4, Depth.U8, NONE, (image, n) -> stats(image));
    add("img_stats(img)", 3, Depth.U16, NONE, (image, n) -> stats(image));
    add("img_stats(img)", 2, Depth.S16, NONE, (image, n) -> stats(image));
    add("img_stats(img_convert(img, 'f32'))", 2, Depth.S16, NONE, (image, n) -> stats(image));
    // Edges are counted as a mask, one bit a pixel.
    add(
            "img_stats(img_canny(img, 90, 90))",
            1,
            Depth.U8,
            NONE,
            (image, n) -> stats(OpenCv.canny(image, 90, 90, 3, false)))
        .alsoOn(random -> Pictures.waves(random, new Shape(900, 700, 1, Depth.U8)));
    add("img_histogram(img)", 3, Depth.U8, NONE, (image, n) -> histogram(image))
        .alsoOn(random -> Pictures.noise(random, new Shape(400, 300, 3, Depth.U8)));
    add("img_sharpness(img)", 1, Depth.U8, NONE, (image, n) -> sharpness(image));
    add("img_sharpness(img)", 4, Depth.U8, NONE, (image, n) -> sharpness(gray(image)));
    add("img_phash(img)", 4, Depth.U8, NONE, (image, n) -> hash(gray(image)));
    for (String layout : List.of("chw", "hwc")) {
      for (String order : List.of("rgb", "bgr")) {
        add(
            "img_to_tensor(img, array(0.4, 0.5, 0.6), 0.25, '%s', '%s')".formatted(layout, order),
            3,
            Depth.U8,
            NONE,
            (image, n) -> tensor(image, layout.equals("chw"), order.equals("rgb")));
      }
    }
  }

  private static Map<String, Object> stats(Image image) {
    int[] samples = samples(image);
    int count = image.shape().channels();
    List<Map<String, Object>> channels = new ArrayList<>();
    for (int channel = 0; channel < count; channel++) {
      channels.add(
          stats(
              IntStream.iterate(channel, i -> i < samples.length, i -> i + count)
                  .map(i -> samples[i])
                  .toArray()));
    }
    Map<String, Object> fields = new HashMap<>(stats(samples));
    fields.put("channels", channels);
    return fields;
  }

  private static Map<String, Object> stats(int[] samples) {
    IntSummaryStatistics plain = Arrays.stream(samples).summaryStatistics();
    return Map.of(
        "min",
        (double) plain.getMin(),
        "max",
        (double) plain.getMax(),
        "mean",
        plain.getAverage(),
        "stddev",
        new Values.Near(Math.sqrt(variance(samples)), 1e-7),
        "nonzero",
        Arrays.stream(samples).filter(v -> v != 0).count());
  }

  private static List<List<Long>> histogram(Image image) {
    long[][] counts = new long[3][256];
    for (int i = 0; i < image.data().length; i++) {
      counts[i % 3][image.data()[i] & 0xff]++;
    }
    return Arrays.stream(counts).map(channel -> Arrays.stream(channel).boxed().toList()).toList();
  }

  private static Values.Near sharpness(Image gray) {
    return new Values.Near(
        variance(samples(OpenCv.apply(gray, (in, out) -> Laplacian(in, out, CV_16S)))), 1e-7);
  }

  /** With cosines of 12 bits, as the hash has them, or ties in flat images would fall otherwise. */
  private static long hash(Image gray) {
    int[] small =
        samples(
            OpenCv.apply(gray, (in, out) -> resize(in, out, new Size(32, 32), 0, 0, INTER_AREA)));
    long[][] cosines = new long[8][32];
    for (int frequency = 0; frequency < 8; frequency++) {
      for (int at = 0; at < 32; at++) {
        cosines[frequency][at] =
            Math.round(4096 * Math.cos(Math.PI * (2 * at + 1) * frequency / 64));
      }
    }
    long[] terms = new long[64];
    for (int term = 0; term < terms.length; term++) {
      for (int i = 0; i < small.length; i++) {
        terms[term] += small[i] * cosines[term % 8][i % 32] * cosines[term / 8][i / 32];
      }
    }
    long middle = Arrays.stream(terms).sorted().toArray()[31];
    return Arrays.stream(terms).reduce(0, (hash, term) -> hash << 1 | (term > middle ? 1 : 0));
  }

  private static Map<String, Object> tensor(Image image, boolean channelsFirst, boolean rgb) {
    int width = image.shape().width();
    int height = image.shape().height();
    int pixels = width * height;
    List<Float> data = new ArrayList<>();
    for (int i = 0; i < 3 * pixels; i++) {
      int channel = channelsFirst ? i / pixels : i % 3;
      int pixel = channelsFirst ? i % pixels : i / 3;
      int sample = image.data()[3 * pixel + (rgb ? 2 - channel : channel)] & 0xff;
      data.add((float) ((sample / 255.0 - MEANS[channel]) / 0.25));
    }
    return Map.of(
        "shape",
        channelsFirst ? List.of(3, height, width) : List.of(height, width, 3),
        "data",
        data);
  }

  private static Image gray(Image image) {
    return OpenCv.apply(image, (in, out) -> cvtColor(in, out, COLOR_BGR2GRAY));
  }

  private static double variance(int[] samples) {
    double mean = Arrays.stream(samples).average().orElseThrow();
    return Arrays.stream(samples).mapToDouble(v -> (v - mean) * (v - mean)).sum() / samples.length;
  }

  private static int[] samples(Image image) {
    return IntStream.range(0, (int) image.shape().samples())
        .map(i -> Samples.at(image, i))
        .toArray();
  }
}
