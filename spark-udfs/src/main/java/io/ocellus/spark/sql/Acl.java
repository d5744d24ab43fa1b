package io.ocellus.spark.sql;

import static io.ocellus.spark.sql.Parameter.flag;
import static io.ocellus.spark.sql.Parameter.image;
import static io.ocellus.spark.sql.Parameter.oneOf;
import static io.ocellus.spark.sql.Parameter.range;
import static io.ocellus.spark.sql.Parameter.whole;
import static io.ocellus.spark.sql.Parameter.word;

import io.ocellus.image.Border;
import io.ocellus.image.Depth;
import io.ocellus.ops.acl.AclLevel;
import io.ocellus.ops.acl.NonMax;
import io.ocellus.ops.acl.Polar;
import io.ocellus.ops.canny.EdgeTrace;
import io.ocellus.ops.filter.Sobel;
import io.ocellus.spark.sql.ImageFunction.Step;
import java.util.List;
import java.util.stream.Stream;

/** The Arm Compute Library's operators. */
final class Acl {
  private static final Parameter LOW = whole("low", 0, Integer.MAX_VALUE - 1);
  private static final Parameter HIGH = whole("high", 1, Integer.MAX_VALUE);
  private static final Parameter BORDER =
      word("border", "replicate", "constant", "undefined").or("replicate");
  private static final Parameter VALUE = whole("value", 0, 255).or(0);

  static final List<ImageFunction> FUNCTIONS =
      List.of(
          new ImageFunction(
              "img_acl_canny",
              List.of(
                  image(),
                  LOW,
                  HIGH,
                  oneOf("aperture", 3, 5, 7).or(3),
                  flag("l2").or(false),
                  BORDER,
                  VALUE),
              "The Arm Compute Library's Canny of one channel of u8. `low` must be below"
                  + " `high`.",
              "img_acl_canny(img_gray(content), 60, 160)",
              new Step(ColumnTypes.IMAGE, Acl::canny)),
          new ImageFunction(
              "img_acl_gradient",
              List.of(image("gx"), image("gy"), flag("l2").or(false)),
              "From two derivatives of one channel of s16, `struct<magnitude, phase>`: u16,"
                  + " and u8 in degrees from 0 to 180.",
              "img_acl_gradient(img_sobel(img_gray(content), 1, 0), img_sobel(img_gray(content), 0, 1)).phase",
              new Step(ColumnTypes.GRADIENT, Acl::gradient)),
          new ImageFunction(
              "img_acl_non_max",
              List.of(image("magnitude"), image("phase"), LOW, BORDER, VALUE),
              "The u16 magnitudes that are above `low` and above both neighbours along their"
                  + " u8 phase; 0 elsewhere.",
              "img_convert(img_acl_non_max(img_acl_gradient(img_sobel(img_gray(content), 1, 0), img_sobel(img_gray(content), 0, 1)).magnitude, img_acl_gradient(img_sobel(img_gray(content), 1, 0), img_sobel(img_gray(content), 0, 1)).phase, 60), 'u8')",
              new Step(
                  ColumnTypes.IMAGE,
                  call ->
                      call.apply(
                          new NonMax(Depth.U16, border(call), 1),
                          List.of(call.image("magnitude"), call.image("phase")),
                          "low",
                          "value"))),
          new ImageFunction(
              "img_acl_edge_trace",
              List.of(image("magnitude"), LOW, HIGH),
              "From u16, 255 where a magnitude above `low` is connected to one above `high`,"
                  + " by a chain of any length; 0 elsewhere.",
              "img_acl_edge_trace(img_acl_gradient(img_sobel(img_gray(content), 1, 0), img_sobel(img_gray(content), 0, 1)).magnitude, 150, 600)",
              new Step(
                  ColumnTypes.IMAGE,
                  call ->
                      call.apply(
                          new EdgeTrace(Depth.U16), call.image("magnitude"), "low", "high"))),
          new ImageFunction(
              "img_acl_half_width",
              List.of(image(), BORDER, VALUE),
              "The half pyramid's horizontal pass over one channel of u8: unscaled sums, as"
                  + " u16.",
              "img_convert(img_acl_half_width(img_gray(content)), 'u8', 1 / 16)",
              new Step(
                  ColumnTypes.IMAGE,
                  call ->
                      call.apply(
                          new AclLevel(AclLevel.Scale.HALF_WIDTH, 1, border(call)),
                          call.image(),
                          "value"))),
          new ImageFunction(
              "img_acl_pyramid",
              List.of(
                  image(),
                  range("levels", 1, Catalog.MOST_LEVELS),
                  word("scale", "half", "orb").or("half"),
                  BORDER,
                  VALUE),
              "An array of `levels` images of one channel of u8, the first being the input."
                  + " `orb` halves the size every four levels.",
              "img_acl_pyramid(img_gray(content), 6, 'orb', 'undefined')[5]",
              new Step(ColumnTypes.IMAGES, Acl::pyramid)));

  private Acl() {}

  /** In 32 bits throughout, which aperture 7 needs. */
  private static Term canny(Arguments call) {
    int aperture = call.integer("aperture");
    List<Term.Picture> derivatives =
        Stream.of(true, false)
            .map(
                alongX ->
                    call.apply(
                        new Sobel(
                            "img_acl_canny", alongX, !alongX, aperture, border(call), Depth.S32),
                        call.image(),
                        "value"))
            .toList();
    Term.Pictures polar = polar(call, derivatives, Depth.S32);
    Term.Picture peaks =
        call.apply(
            new NonMax(Depth.S32, border(call), aperture / 2 + 1),
            List.of(polar.element().apply(0), polar.element().apply(1)),
            "low",
            "value");
    return call.apply(new EdgeTrace(Depth.S32), peaks, "low", "high");
  }

  private static Term gradient(Arguments call) {
    return polar(call, List.of(call.image("gx"), call.image("gy")), Depth.S16);
  }

  private static Term.Pictures polar(Arguments call, List<Term.Picture> derivatives, Depth depth) {
    Polar.Part magnitude = call.flag("l2") ? Polar.Part.L2 : Polar.Part.L1;
    return new Term.Pictures(
        2,
        field ->
            call.apply(new Polar(field == 0 ? magnitude : Polar.Part.PHASE, depth), derivatives));
  }

  private static Term pyramid(Arguments call) {
    AclLevel.Scale scale = call.choice("scale", AclLevel.Scale.class);
    return call.series(
        call.checkedImage(true, Depth.U8),
        call.integer("levels"),
        (before, level) ->
            call.apply(
                new AclLevel(scale, level, border(call)), List.of(before, call.image()), "value"));
  }

  private static Border border(Arguments call) {
    return call.choice("border", Border.class);
  }
}
