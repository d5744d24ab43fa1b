package io.ocellus.spark.sql;

import static io.ocellus.spark.sql.Parameter.flag;
import static io.ocellus.spark.sql.Parameter.image;
import static io.ocellus.spark.sql.Parameter.number;
import static io.ocellus.spark.sql.Parameter.odd;
import static io.ocellus.spark.sql.Parameter.oddOrZero;
import static io.ocellus.spark.sql.Parameter.oneOf;
import static io.ocellus.spark.sql.Parameter.range;
import static io.ocellus.spark.sql.Parameter.word;

import io.ocellus.image.Border;
import io.ocellus.image.Depth;
import io.ocellus.ops.canny.Canny;
import io.ocellus.ops.filter.BoxBlur;
import io.ocellus.ops.filter.GaussianBlur;
import io.ocellus.ops.filter.Sobel;
import io.ocellus.ops.window.MedianBlur;
import io.ocellus.ops.window.Morphology;
import io.ocellus.spark.sql.ImageFunction.Step;
import java.util.List;

/** Functions of a window around each pixel. */
final class Filters {
  private static final Parameter WINDOW = range("size", 1, 63);
  private static final Parameter ELEMENT = word("shape", "rect", "cross", "ellipse").or("rect");

  static final List<ImageFunction> FUNCTIONS =
      List.of(
          new ImageFunction(
              "img_canny",
              List.of(
                  image(),
                  number("low"),
                  number("high"),
                  oneOf("aperture", 3, 5, 7).or(3),
                  flag("l2").or(false)),
              "`cv2.Canny`: one channel of 0 and 255, from 1, 3 or 4 channels of u8. It does"
                  + " not blur first. On several channels each pixel takes the strongest gradient,"
                  + " which is not the same as Canny of the gray image.",
              "img_canny(img_decode(content, 'gray'), 100, 200)",
              new Step(
                  ColumnTypes.IMAGE,
                  call ->
                      call.apply(
                          new Canny(call.integer("aperture"), call.flag("l2")),
                          call.image(),
                          "low",
                          "high"))),
          new ImageFunction(
              "img_gaussian_blur",
              List.of(image(), oddOrZero("size", GaussianBlur.LARGEST), number("sigma").or(0)),
              "`cv2.GaussianBlur` of u8. A size of 0 follows from sigma, and a sigma of 0 from"
                  + " the size.",
              "img_gaussian_blur(content, 21)",
              new Step(
                  ColumnTypes.IMAGE,
                  call ->
                      call.apply(new GaussianBlur(call.integer("size")), call.image(), "sigma"))),
          new ImageFunction(
              "img_box_blur",
              List.of(image(), odd("size", 31)),
              "`cv2.blur` of u8.",
              "img_box_blur(content, 15)",
              new Step(
                  ColumnTypes.IMAGE,
                  call -> call.apply(new BoxBlur(call.integer("size")), call.image()))),
          new ImageFunction(
              "img_median_blur",
              List.of(image(), odd("size", 31)),
              "`cv2.medianBlur` of u8.",
              "img_median_blur(content, 15)",
              new Step(
                  ColumnTypes.IMAGE,
                  call -> call.apply(new MedianBlur(call.integer("size")), call.image()))),
          new ImageFunction(
              "img_sobel",
              List.of(
                  image(),
                  oneOf("dx", 0, 1),
                  oneOf("dy", 0, 1),
                  oneOf("aperture", 1, 3, 5, 7).or(3),
                  word("border", "reflect101", "reflect", "replicate", "constant")
                      .or("reflect101")),
              "`cv2.Sobel`: the first derivative of each channel of u8, as s16. A constant"
                  + " border is 0.",
              "img_convert(img_sobel(img_gray(content), 1, 0), 'u8', 0.5, 128)",
              new Step(
                  ColumnTypes.IMAGE,
                  call ->
                      call.apply(
                          new Sobel(
                              "img_sobel",
                              call.integer("dx") == 1,
                              call.integer("dy") == 1,
                              call.integer("aperture"),
                              call.choice("border", Border.class),
                              Depth.S16),
                          call.image()))),
          new ImageFunction(
              "img_erode",
              List.of(image(), WINDOW, ELEMENT),
              "`cv2.erode` of u8: the least sample in a window.",
              "img_erode(content, 9, 'ellipse')",
              new Step(ColumnTypes.IMAGE, call -> morphology(call, true))),
          new ImageFunction(
              "img_dilate",
              List.of(image(), WINDOW, ELEMENT),
              "`cv2.dilate` of u8: the greatest sample in a window.",
              "img_dilate(content, 9)",
              new Step(ColumnTypes.IMAGE, call -> morphology(call, false))));

  private Filters() {}

  private static Term morphology(Arguments call, boolean erodes) {
    return call.apply(
        new Morphology(
            erodes, call.integer("size"), call.choice("shape", Morphology.Element.class)),
        call.image());
  }
}
