package io.ocellus.spark.sql;

import static io.ocellus.spark.sql.Parameter.image;
import static io.ocellus.spark.sql.Parameter.number;
import static io.ocellus.spark.sql.Parameter.range;
import static io.ocellus.spark.sql.Parameter.whole;
import static io.ocellus.spark.sql.Parameter.word;

import io.ocellus.image.Depth;
import io.ocellus.ops.histogram.Histogram;
import io.ocellus.ops.histogram.Levels;
import io.ocellus.ops.point.Channels;
import io.ocellus.ops.point.ConcatDepth;
import io.ocellus.ops.point.Convert;
import io.ocellus.ops.point.Flatten;
import io.ocellus.ops.point.Gray;
import io.ocellus.ops.point.LookUp;
import io.ocellus.ops.point.Threshold;
import io.ocellus.spark.sql.ImageFunction.Step;
import java.util.List;

/** Functions that change channels and levels, and leave each pixel in its place. */
final class Colours {

  static final List<ImageFunction> FUNCTIONS =
      List.of(
          new ImageFunction(
              "img_gray",
              List.of(image()),
              "BGR2GRAY of 3 or 4 channels of u8; alpha is ignored. One channel stays as it"
                  + " is.",
              "img_gray(content)",
              new Step(ColumnTypes.IMAGE, call -> call.apply(new Gray("img_gray"), call.image()))),
          new ImageFunction(
              "img_convert",
              List.of(
                  image(),
                  word("depth", "u8", "u16", "s16", "f32"),
                  number("scale").or(1),
                  number("shift").or(0)),
              "From any depth, `v * scale + shift` as one fused multiply-add in float. For an"
                  + " integer depth it is rounded, ties to even, and saturated.",
              "img_convert(content, 'u8', -1, 255)",
              new Step(
                  ColumnTypes.IMAGE,
                  call ->
                      call.apply(
                          new Convert(call.choice("depth", Depth.class)),
                          call.image(),
                          "scale",
                          "shift"))),
          new ImageFunction(
              "img_channels",
              List.of(image(), range("index", 0, 511).orMore()),
              "Those channels of any depth, counted from 0, in that order: to split, to swap"
                  + " to RGB, or to repeat gray.",
              "img_channels(content, 2, 1, 0)",
              new Step(
                  ColumnTypes.IMAGE,
                  call -> call.apply(new Channels(call.integers("index")), call.image()))),
          new ImageFunction(
              "img_concat_depth",
              List.of(image().orMore()),
              "The channels of all the images, which have any one depth. Smaller ones are"
                  + " centred on zeros, and an odd pixel goes right and below.",
              "img_concat_depth(img_gray(content), img_canny(content, 100, 200), img_pyr_down(img_gray(content)))",
              new Step(
                  ColumnTypes.IMAGE, call -> call.apply(new ConcatDepth(), call.images("img")))),
          new ImageFunction(
              "img_flatten",
              List.of(image(), whole("background", 0, 255).or(255)),
              "BGRA of u8 over a plain background, as BGR. An image of 1 or 3 channels stays"
                  + " as it is.",
              "img_flatten(img_channels(content, 0, 1, 2, 1))",
              new Step(
                  ColumnTypes.IMAGE,
                  call -> call.apply(new Flatten(), call.image(), "background"))),
          new ImageFunction(
              "img_threshold",
              List.of(
                  image(),
                  number("threshold"),
                  number("max").or(255),
                  word("type", "binary", "binary_inv", "trunc", "tozero", "tozero_inv")
                      .or("binary")),
              "`cv2.threshold` of each channel of u8.",
              "img_threshold(content, 127)",
              new Step(
                  ColumnTypes.IMAGE,
                  call ->
                      call.apply(
                          new Threshold(call.choice("type", Threshold.Type.class)),
                          call.image(),
                          "threshold",
                          "max"))),
          new ImageFunction(
              "img_otsu",
              List.of(image()),
              "One channel of u8 as 0 and 255, split at Otsu's threshold.",
              "img_otsu(img_gray(content))",
              new Step(ColumnTypes.IMAGE, call -> levelled(call, Levels.OTSU))),
          new ImageFunction(
              "img_equalize",
              List.of(image()),
              "`cv2.equalizeHist` of one channel of u8.",
              "img_equalize(img_gray(content))",
              new Step(ColumnTypes.IMAGE, call -> levelled(call, Levels.EQUALIZE))));

  private Colours() {}

  private static Term levelled(Arguments call, Levels levels) {
    Term.Picture table =
        call.apply(levels, call.apply(new Histogram(levels.function()), call.image()));
    return call.apply(new LookUp(), List.of(call.image(), table));
  }
}
