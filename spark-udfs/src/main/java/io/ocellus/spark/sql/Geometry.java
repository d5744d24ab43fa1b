package io.ocellus.spark.sql;

import static io.ocellus.spark.sql.Parameter.image;
import static io.ocellus.spark.sql.Parameter.number;
import static io.ocellus.spark.sql.Parameter.side;
import static io.ocellus.spark.sql.Parameter.word;

import io.ocellus.image.Border;
import io.ocellus.ops.geometry.Crop;
import io.ocellus.ops.geometry.Flip;
import io.ocellus.ops.geometry.Pad;
import io.ocellus.ops.resize.Resize;
import io.ocellus.spark.sql.ImageFunction.Step;
import java.util.List;

/** Functions that move pixels. */
final class Geometry {
  private static final Parameter METHOD =
      word("method", "linear", "nearest", "area", "lanczos").or("linear");

  static final List<ImageFunction> FUNCTIONS =
      List.of(
          new ImageFunction(
              "img_resize",
              List.of(image(), side("width", 1), side("height", 1), METHOD),
              "`cv2.resize`. `nearest` takes every depth, and the others u8. `lanczos` is"
                  + " LANCZOS4.",
              "img_resize(content, 48, 32, 'area')",
              new Step(
                  ColumnTypes.IMAGE,
                  call -> call.apply(resize(call, "img_resize"), call.image(), "width", "height"))),
          new ImageFunction(
              "img_resize_shorter",
              List.of(image(), side("size", 1), METHOD),
              "As `img_resize`, to a shorter side of `size`. The longer becomes floor(longer *"
                  + " size / shorter).",
              "img_resize_shorter(content, 256)",
              new Step(
                  ColumnTypes.IMAGE,
                  call -> call.apply(resize(call, "img_resize_shorter"), call.image(), "size"))),
          new ImageFunction(
              "img_crop",
              List.of(image(), side("x", 0), side("y", 0), side("width", 1), side("height", 1)),
              "A part of an image of any depth. One that leaves the image is an error. The"
                  + " example takes a random crop that is the same for a key in every run.",
              "img_crop(img_resize(content, 256, 256), pmod(xxhash64(path, 'x'), 33), pmod(xxhash64(path, 'y'), 33), 224, 224)",
              new Step(
                  ColumnTypes.IMAGE,
                  call -> call.apply(new Crop(false), call.image(), "x", "y", "width", "height"))),
          new ImageFunction(
              "img_center_crop",
              List.of(image(), side("width", 1), side("height", 1)),
              "The middle of an image of any depth, with its corner rounded down.",
              "img_center_crop(img_resize_shorter(content, 256), 128, 128)",
              new Step(
                  ColumnTypes.IMAGE,
                  call -> call.apply(new Crop(true), call.image(), "width", "height"))),
          new ImageFunction(
              "img_flip",
              List.of(image(), word("direction", "horizontal", "vertical", "both")),
              "Mirrors an image of any depth. `horizontal` swaps left and right.",
              "img_flip(content, 'vertical')",
              new Step(
                  ColumnTypes.IMAGE,
                  call ->
                      call.apply(
                          new Flip(
                              !call.word("direction").equals("vertical"),
                              !call.word("direction").equals("horizontal")),
                          call.image()))),
          new ImageFunction(
              "img_pad",
              List.of(
                  image(),
                  side("top", 0),
                  side("bottom", 0),
                  side("left", 0),
                  side("right", 0),
                  word("border", "constant", "replicate", "reflect", "reflect101").or("constant"),
                  number("value").or(0)),
              "`cv2.copyMakeBorder` of any depth. `value` fills every channel of a constant"
                  + " border.",
              "img_pad(content, 90, 90, 90, 90, 'reflect')",
              new Step(
                  ColumnTypes.IMAGE,
                  call ->
                      call.apply(
                          new Pad(call.choice("border", Border.class)),
                          call.image(),
                          "top",
                          "bottom",
                          "left",
                          "right",
                          "value"))));

  private Geometry() {}

  private static Resize resize(Arguments call, String function) {
    return new Resize(function, call.choice("method", Resize.Method.class));
  }
}
