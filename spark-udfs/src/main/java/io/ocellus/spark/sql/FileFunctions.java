package io.ocellus.spark.sql;

import static io.ocellus.spark.sql.Parameter.any;
import static io.ocellus.spark.sql.Parameter.file;
import static io.ocellus.spark.sql.Parameter.image;
import static io.ocellus.spark.sql.Parameter.range;
import static io.ocellus.spark.sql.Parameter.text;
import static io.ocellus.spark.sql.Parameter.word;

import io.ocellus.codec.DecodeMode;
import io.ocellus.ops.encode.EncodeJpeg;
import io.ocellus.ops.encode.EncodePng;
import io.ocellus.ops.encode.EncodeTiff;
import io.ocellus.ops.stats.Preview;
import io.ocellus.pipeline.Reader;
import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.sql.ImageFunction.Rewrite;
import io.ocellus.spark.sql.ImageFunction.Step;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;

/** Functions that read and write files, and that deal with bad ones. */
final class FileFunctions {

  private static final List<Parameter> DECODE =
      List.of(
          file(), word("mode", "color", "gray", "unchanged").or("color"), text("origin").or(null));

  static final List<ImageFunction> FUNCTIONS =
      List.of(
          new ImageFunction(
              "img_decode",
              DECODE,
              "Decodes a JPEG, PNG, WebP, TIFF, GIF, BMP or PNM, upright by its EXIF orientation and with no ICC profile applied."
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
                      Caught.around(
                          OnFailure.NULL, new ImageCall(Callee.of("img_decode"), Seqs.of(given))))),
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
              List.of(
                  image(),
                  word("format", "png", "png1", "jpeg", "tiff").or("png"),
                  range("quality", 1, 100).or(95)),
              "The bytes of a file. `png` takes 1, 3 or 4 channels, and writes u8 as 8 bits and u16"
                  + " as 16. `png1` takes one channel of u8 and writes one bit a pixel, white where"
                  + " the pixel is not 0. `jpeg` takes 1 or 3 channels of u8; the JDK writes it, so its"
                  + " bytes are not OpenCV's. `tiff` takes everything, and is not compressed.",
              "img_encode(img_canny(content, 100, 200), 'png1')",
              new Step(
                  DataTypes.BinaryType, call -> new Term.Reading(call.image(), encoder(call)))),
          new ImageFunction(
              "img_preview",
              List.of(image(), range("size", 1, 4096).or(160)),
              "`struct<width, height, channels, depth, png>`: the shape of any image, and a PNG of it with no side over `size`."
                  + " Masks and depths other than u8 are stretched from black to white. It is for looking at, and its pixels may change between releases.",
              "img_preview(img_sobel(content, 1, 0)).png",
              new Step(
                  ColumnTypes.PREVIEW,
                  call -> new Term.Reading(call.image(), new Preview(call.integer("size"))))));

  private FileFunctions() {}

  private static Reader encoder(Arguments call) {
    return switch (call.word("format")) {
      case "png1" -> EncodePng.ONE_BIT;
      case "jpeg" -> new EncodeJpeg(call.integer("quality"));
      case "tiff" -> new EncodeTiff();
      default -> EncodePng.FULL_DEPTH;
    };
  }
}
