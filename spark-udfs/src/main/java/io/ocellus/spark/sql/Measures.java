package io.ocellus.spark.sql;

import static io.ocellus.spark.sql.Parameter.image;
import static io.ocellus.spark.sql.Parameter.numbers;
import static io.ocellus.spark.sql.Parameter.word;

import io.ocellus.ops.encode.ToTensor;
import io.ocellus.ops.histogram.Histogram;
import io.ocellus.ops.point.Gray;
import io.ocellus.ops.resize.Resize;
import io.ocellus.ops.stats.Laplacian;
import io.ocellus.ops.stats.PerceptualHash;
import io.ocellus.ops.stats.Stats;
import io.ocellus.ops.stats.Tallies;
import io.ocellus.spark.sql.ImageFunction.Step;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;

/** Functions that give numbers. */
final class Measures {

  static final List<ImageFunction> FUNCTIONS =
      List.of(
          new ImageFunction(
              "img_stats",
              List.of(image()),
              "`struct<min, max, mean, stddev, nonzero>` over all samples of all channels of"
                  + " any depth. The deviation is that of the population. f32 is summed on the host.",
              "img_stats(img_canny(content, 100, 200)).nonzero",
              new Step(
                  ColumnTypes.STATS,
                  call ->
                      new Term.Reading(
                          call.apply(new Tallies(), call.image()), new Stats.FromTallies()))),
          new ImageFunction(
              "img_histogram",
              List.of(image()),
              "For each channel of u8, an array of 256 counts.",
              "img_histogram(img_gray(content))[0][128]",
              new Step(
                  ColumnTypes.COUNTS,
                  call ->
                      new Term.Reading(
                          call.apply(new Histogram("img_histogram"), call.image()),
                          new Histogram.Counts()))),
          new ImageFunction(
              "img_sharpness",
              List.of(image()),
              "The variance of `cv2.Laplacian` of the gray of 1, 3 or 4 channels of u8. A"
                  + " blurry photo scores low.",
              "img_sharpness(content)",
              new Step(
                  DataTypes.DoubleType,
                  call ->
                      new Term.Reading(
                          call.apply(
                              new Tallies(),
                              call.apply(new Laplacian(), gray(call, "img_sharpness"))),
                          new Laplacian.Variance()))),
          new ImageFunction(
              "img_phash",
              List.of(image()),
              "A 64-bit perceptual hash of 1, 3 or 4 channels of u8. `bit_count(a ^ b)` is the"
                  + " distance: a few bits for copies of one photo, and about 32 for different ones.",
              "img_phash(content)",
              new Step(
                  DataTypes.LongType,
                  call ->
                      new Term.Reading(
                          call.apply(
                              new Resize("img_phash", Resize.Method.AREA),
                              gray(call, "img_phash"),
                              PerceptualHash.SIDE,
                              PerceptualHash.SIDE),
                          new PerceptualHash()))),
          new ImageFunction(
              "img_to_tensor",
              List.of(
                  image(),
                  numbers("mean").or(0),
                  numbers("std").or(1),
                  word("layout", "chw", "hwc").or("chw"),
                  word("order", "rgb", "bgr").or("rgb")),
              "`struct<shape, data>` of the floats `(v / 255 - mean) / std`, from u8. Arrays"
                  + " of means and deviations are in the order of the output. `rgb` reorders 3 or 4"
                  + " channels, and no other count.",
              "img_to_tensor(img_resize(content, 8, 8), array(0.485, 0.456, 0.406), array(0.229, 0.224, 0.225))",
              new Step(
                  ColumnTypes.TENSOR,
                  call ->
                      new Term.Reading(
                          call.image(),
                          new ToTensor(
                              call.doubles("mean"),
                              call.doubles("std"),
                              call.word("layout").equals("chw"),
                              call.word("order").equals("rgb"))))));

  private Measures() {}

  private static Term.Picture gray(Arguments call, String function) {
    return call.apply(new Gray(function), call.image());
  }
}
