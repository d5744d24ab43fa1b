package io.ocellus.spark.sql;

import static io.ocellus.spark.sql.Parameter.any;
import static io.ocellus.spark.sql.Parameter.file;
import static io.ocellus.spark.sql.Parameter.flag;
import static io.ocellus.spark.sql.Parameter.image;
import static io.ocellus.spark.sql.Parameter.number;
import static io.ocellus.spark.sql.Parameter.oneOf;
import static io.ocellus.spark.sql.Parameter.range;
import static io.ocellus.spark.sql.Parameter.text;
import static io.ocellus.spark.sql.Parameter.word;

import io.ocellus.codec.DecodeMode;
import io.ocellus.ops.canny.Canny;
import io.ocellus.ops.encode.EncodePng;
import io.ocellus.ops.pyramid.PyrDown;
import io.ocellus.ops.stats.Stats;
import io.ocellus.ops.stats.Tallies;
import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.sql.ImageFunction.Rewrite;
import io.ocellus.spark.sql.ImageFunction.Step;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;

/** Every SQL function. Registration, help and the manual's page of functions all come from here. */
public final class Catalog {
  /** Halving any image this often leaves one pixel. */
  public static final int MOST_LEVELS = 32;

  private static final List<Parameter> DECODE =
      List.of(
          file(), word("mode", "color", "gray", "unchanged").or("color"), text("origin").or(null));

  public static final List<ImageFunction> FUNCTIONS =
      List.of(
          new ImageFunction(
              "img_decode",
              DECODE,
              "Decodes a JPEG or a PNG, upright by its EXIF orientation and with no ICC profile applied."
                  + " `color` gives BGR u8. `gray` gives the luma plane of a gray or YCbCr JPEG, as"
                  + " `cv2.IMREAD_GRAYSCALE` does, and BGR2GRAY of the colour for any other file."
                  + " `unchanged` keeps 16 bits and alpha; gray with alpha or a transparent level becomes BGRA. A bad file"
                  + " fails the query, and `origin` names it.",
              "img_decode(content, 'gray', path)",
              new Step(
                  ColumnTypes.IMAGE, call -> call.decode(call.choice("mode", DecodeMode.class)))),
          new ImageFunction(
              "try_img",
              List.of(any("expr")),
              "The value of `expr`, or NULL for a row on which an image function in it fails.",
              "try_img(img_canny(content, 100, 200))",
              new Rewrite(given -> Caught.around(OnFailure.NULL, given.get(0)))),
          new ImageFunction(
              "try_img_decode",
              DECODE,
              "Short for `try_img(img_decode(...))`.",
              "try_img_decode(content, 'gray')",
              new Rewrite(
                  given ->
                      Caught.around(OnFailure.NULL, new ImageCall("img_decode", Seqs.of(given))))),
          new ImageFunction(
              "img_error",
              List.of(any("expr")),
              "Why an image function in `expr` fails on this row, or NULL if none does. Given a"
                  + " file's bytes, it decodes the file to check it.",
              "img_error(content)",
              new Rewrite(given -> Caught.around(OnFailure.REASON, given.get(0)))),
          new ImageFunction(
              "img_info",
              List.of(file()),
              "`struct<format, width, height, channels, bits>` from the header alone, or NULL if the"
                  + " header is bad. The size is that of the upright picture; channels and bits are"
                  + " as stored, with a palette counted as its colours.",
              "img_info(content).width",
              new Rewrite(given -> new HeaderInfo(given.get(0)))),
          new ImageFunction(
              "img_encode",
              List.of(image(), word("format", "png", "png1").or("png")),
              "The bytes of a file. `png` takes 1, 3 or 4 channels, and writes u8 as 8 bits and u16"
                  + " as 16. `png1` takes one channel of u8 and writes one bit a pixel, white where"
                  + " the pixel is not 0.",
              "img_encode(img_canny(content, 100, 200), 'png1')",
              new Step(
                  DataTypes.BinaryType,
                  call ->
                      new Term.Reading(
                          call.image(),
                          call.word("format").equals("png1")
                              ? EncodePng.ONE_BIT
                              : EncodePng.FULL_DEPTH))),
          new ImageFunction(
              "img_canny",
              List.of(
                  image(),
                  number("low"),
                  number("high"),
                  oneOf("aperture", 3, 5, 7).or(3),
                  flag("l2").or(false)),
              "`cv2.Canny`: one channel of 0 and 255, from 1, 3 or 4 channels of u8. It does not blur"
                  + " first. On several channels each pixel takes the strongest gradient, which is"
                  + " not the same as Canny of the gray image.",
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
              "img_pyr_down",
              List.of(image()),
              "`cv2.pyrDown`: blurs u8, u16 or s16 and halves each side, rounding up.",
              "img_pyr_down(content)",
              new Step(ColumnTypes.IMAGE, call -> call.apply(new PyrDown(), call.image()))),
          new ImageFunction(
              "img_gaussian_pyramid",
              List.of(image(), range("levels", 1, MOST_LEVELS)),
              "An array of `levels` images: the input, then `img_pyr_down` of each before. A constant"
                  + " index computes only the levels up to it.",
              "img_gaussian_pyramid(content, 4)[3]",
              new Step(
                  ColumnTypes.IMAGES,
                  call -> call.series(new PyrDown(), call.image(), call.integer("levels")))),
          new ImageFunction(
              "img_stats",
              List.of(image()),
              "`struct<min, max, mean, stddev, nonzero>` over all samples of all channels of u8, u16"
                  + " or s16. The deviation is that of the population.",
              "img_stats(img_canny(content, 100, 200)).nonzero",
              new Step(
                  ColumnTypes.STATS,
                  call ->
                      new Term.Reading(
                          call.apply(new Tallies(), call.image()), new Stats.FromTallies()))));

  private Catalog() {}

  static ImageFunction named(String name) {
    return FUNCTIONS.stream()
        .filter(function -> function.name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
