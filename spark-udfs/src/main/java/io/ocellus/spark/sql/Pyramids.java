package io.ocellus.spark.sql;

import static io.ocellus.spark.sql.Parameter.image;
import static io.ocellus.spark.sql.Parameter.pyramid;
import static io.ocellus.spark.sql.Parameter.range;
import static io.ocellus.spark.sql.Parameter.side;

import io.ocellus.image.Depth;
import io.ocellus.ops.pyramid.Combine;
import io.ocellus.ops.pyramid.PyrDown;
import io.ocellus.ops.pyramid.PyrUp;
import io.ocellus.ops.pyramid.Reconstruct;
import io.ocellus.spark.sql.ImageFunction.Step;
import java.util.List;

/** Gaussian and Laplacian pyramids. */
final class Pyramids {

  static final List<ImageFunction> FUNCTIONS =
      List.of(
          new ImageFunction(
              "img_pyr_down",
              List.of(image()),
              "`cv2.pyrDown`: blurs u8, u16 or s16 and halves each side, rounding up.",
              "img_pyr_down(content)",
              new Step(ColumnTypes.IMAGE, call -> call.apply(new PyrDown(), call.image()))),
          new ImageFunction(
              "img_pyr_up",
              List.of(image(), side("width", 0).or(0), side("height", 0).or(0)),
              "`cv2.pyrUp` of u8, u16 or s16. Each side is twice the input's, which 0 stands"
                  + " for, or one less.",
              "img_pyr_up(img_pyr_down(content))",
              new Step(
                  ColumnTypes.IMAGE,
                  call -> call.apply(new PyrUp(), call.image(), "width", "height"))),
          new ImageFunction(
              "img_gaussian_pyramid",
              List.of(image(), range("levels", 1, Catalog.MOST_LEVELS)),
              "An array of `levels` images of u8, u16 or s16: the input, then `img_pyr_down`"
                  + " of each before. A constant index computes only the levels up to it.",
              "img_gaussian_pyramid(content, 4)[3]",
              new Step(ColumnTypes.IMAGES, call -> gaussian(call, Depth.U8, Depth.U16, Depth.S16))),
          new ImageFunction(
              "img_laplacian_pyramid",
              List.of(image(), range("levels", 1, Catalog.MOST_LEVELS)),
              "From u8, an array of `levels` s16 images: each Gaussian level less `img_pyr_up`"
                  + " of the next, and last the smallest Gaussian level.",
              "img_convert(img_laplacian_pyramid(content, 3)[0], 'u8', 3, 128)",
              new Step(ColumnTypes.IMAGES, Pyramids::laplacian)),
          new ImageFunction(
              "img_reconstruct",
              List.of(pyramid()),
              "The u8 image that a Laplacian pyramid of s16 came from, exactly. The pyramid"
                  + " may be a stored column.",
              "img_reconstruct(img_laplacian_pyramid(content, 4))",
              new Step(ColumnTypes.IMAGE, call -> call.applyToAll(new Reconstruct(), "pyramid"))));

  private Pyramids() {}

  private static Term.Pictures gaussian(Arguments call, Depth... depths) {
    return call.series(
        call.checkedImage(false, depths),
        call.integer("levels"),
        (before, level) -> call.apply(new PyrDown(), before));
  }

  private static Term laplacian(Arguments call) {
    Term.Pictures gaussian = gaussian(call, Depth.U8);
    return new Term.Pictures(
        gaussian.count(),
        index -> {
          Term.Picture level = gaussian.element().apply(index);
          boolean isLast = index == gaussian.count() - 1;
          Term.Picture blurred =
              isLast
                  ? level
                  : call.apply(new PyrUp(), List.of(gaussian.element().apply(index + 1), level));
          return call.apply(
              new Combine("img_laplacian_pyramid", Depth.U8, isLast ? 0 : -1, Depth.S16),
              List.of(level, blurred));
        });
  }
}
