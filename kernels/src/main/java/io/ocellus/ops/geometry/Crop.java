package io.ocellus.ops.geometry;

import static io.ocellus.function.Parameter.image;
import static io.ocellus.function.Parameter.side;
import static io.ocellus.function.Parameter.word;

import io.ocellus.function.Family;
import io.ocellus.function.FunctionSpec;
import io.ocellus.image.Require;
import io.ocellus.image.Shape;
import io.ocellus.value.Type;
import java.util.List;

/** The numbers are x, y, width and height; for a centred crop, only the last two. */
public record Crop(Corner corner) implements Gather {
  public static final FunctionSpec IMG_CROP =
      FunctionSpec.of(
              Family.GEOMETRY,
              "img_crop",
              image(),
              side("x", 0),
              side("y", 0),
              side("width", 1),
              side("height", 1))
          .summary(
              "A part of an image of any depth. One that leaves the image is an error. The"
                  + " example takes a random crop that is the same for a key in every run.")
          .example(
              "img_crop(img_resize(content, 256, 256), pmod(xxhash64(path, 'x'), 33), pmod(xxhash64(path, 'y'), 33), 224, 224)")
          .timedAs("img_crop(bgr, 1, 1, 224, 224)")
          .gives(
              Type.IMAGE,
              call ->
                  call.apply(new Crop(Corner.GIVEN), call.image(), "x", "y", "width", "height"));

  public static final FunctionSpec IMG_CENTER_CROP =
      FunctionSpec.of(
              Family.GEOMETRY,
              "img_center_crop",
              image(),
              side("width", 1),
              side("height", 1),
              word("rounding", "down", "even").or("down"))
          .summary(
              "The middle of an image of any depth. Its corner is rounded down, or to `even` as torchvision does.")
          .example("img_center_crop(img_resize_shorter(content, 256), 128, 128)")
          .timedAs("img_center_crop(bgr, 224, 224)")
          .gives(
              Type.IMAGE,
              call ->
                  call.apply(
                      new Crop(call.choice("rounding", Corner.class)),
                      call.image(),
                      "width",
                      "height"));

  /** How the corner is found: among the numbers, or from the middle with one of two roundings. */
  public enum Corner {
    GIVEN,
    DOWN,
    EVEN
  }

  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    Shape input = inputs.get(0);
    boolean isGiven = corner == Corner.GIVEN;
    String function = isGiven ? "img_crop" : "img_center_crop";
    int x = isGiven ? Require.whole(function, "x", numbers[0], 0, input.width() - 1) : 0;
    int y = isGiven ? Require.whole(function, "y", numbers[1], 0, input.height() - 1) : 0;
    return input.withSize(
        length(function, "width", numbers[numbers.length - 2], input.width() - x),
        length(function, "height", numbers[numbers.length - 1], input.height() - y));
  }

  @Override
  public boolean keepsNeighbours() {
    return true;
  }

  @Override
  public Maps maps(Shape input, double[] numbers, Shape output) {
    int left = start(numbers[0], input.width() - output.width());
    int top = start(numbers[1], input.height() - output.height());
    return new Maps(x -> left + x, y -> top + y);
  }

  private int start(double given, int spare) {
    return switch (corner) {
      case GIVEN -> (int) given;
      case DOWN -> spare / 2;
      case EVEN -> (int) Math.rint(spare / 2.0);
    };
  }

  private static int length(String function, String name, double value, int room) {
    String remedy = value > room ? "; img_pad_to makes an image larger" : "";
    return Require.whole(function, name, value, 1, room, remedy);
  }
}
