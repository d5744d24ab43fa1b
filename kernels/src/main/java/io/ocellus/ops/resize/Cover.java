package io.ocellus.ops.resize;

import static io.ocellus.function.Parameter.image;
import static io.ocellus.function.Parameter.rows;
import static io.ocellus.function.Parameter.side;

import io.ocellus.function.Arguments;
import io.ocellus.function.Family;
import io.ocellus.function.FunctionSpec;
import io.ocellus.function.Symbol.Picture;
import io.ocellus.image.Shape;
import io.ocellus.ops.geometry.Crop;
import io.ocellus.ops.geometry.Gather;
import io.ocellus.value.Type;
import java.util.List;

/** Fills a box with no distortion: a resize, and then a crop about the middle. */
public final class Cover {
  public static final FunctionSpec IMG_COVER =
      FunctionSpec.of(
              Family.GEOMETRY,
              "img_cover",
              image(),
              side("width", 1),
              side("height", 1),
              Resize.METHOD.or("area"))
          .summary(
              "Fills a box and keeps the aspect: `img_resize` to the smallest size that covers the"
                  + " box, and then `img_center_crop`. The side that overhangs is rounded half up."
                  + " A small image is enlarged.")
          .example("img_cover(content, 100, 100)")
          .timedAs("img_cover(bgr, 512, 512)")
          .gives(Type.IMAGE, Cover::lowerCover);

  public static final FunctionSpec IMG_BUCKET =
      FunctionSpec.of(
              Family.GEOMETRY, "img_bucket", image(), rows("sizes"), Resize.METHOD.or("area"))
          .summary(
              "As `img_cover`, to the one of `sizes` that is nearest to the image in aspect, and so"
                  + " cuts off the least. Each size is `array(width, height)`. Of equally near"
                  + " ones, the first is taken.")
          .example("img_bucket(content, array(array(96, 96), array(120, 80), array(80, 120)))")
          .timedAs("img_bucket(bgr, array(array(512, 512), array(640, 384), array(384, 640)))")
          .gives(Type.IMAGE, Cover::lowerBucket);

  private static final Crop MIDDLE = new Crop(Crop.Corner.DOWN);

  /**
   * Cuts a resized image to its bucket. The original is the second input and picks that, since
   * rounding may have moved the other's aspect nearer to another.
   */
  record CropToBucket() implements Gather {
    @Override
    public void check(double[] numbers) {
      Buckets.of(numbers);
    }

    @Override
    public Shape shape(List<Shape> inputs, double[] numbers) {
      return MIDDLE.shape(inputs, Buckets.of(numbers).nearest(inputs.get(1)));
    }

    @Override
    public Maps maps(Shape input, double[] numbers, Shape output) {
      return MIDDLE.maps(input, new double[] {output.width(), output.height()}, output);
    }

    @Override
    public boolean keepsNeighbours() {
      return true;
    }
  }

  private Cover() {}

  private static Picture lowerCover(Arguments call) {
    Picture resized =
        call.apply(Resize.resize(call, Sizing.COVER_BOX), call.image(), "width", "height");
    return call.apply(MIDDLE, resized, "width", "height");
  }

  private static Picture lowerBucket(Arguments call) {
    Picture resized = call.apply(Resize.resize(call, Sizing.COVER_BUCKET), call.image(), "sizes");
    return call.apply(new CropToBucket(), List.of(resized, call.image()), "sizes");
  }
}
