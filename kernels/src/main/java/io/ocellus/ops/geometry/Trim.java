package io.ocellus.ops.geometry;

import static io.ocellus.function.Parameter.image;
import static io.ocellus.function.Parameter.whole;

import io.ocellus.function.Arguments;
import io.ocellus.function.Family;
import io.ocellus.function.FunctionSpec;
import io.ocellus.function.Symbol;
import io.ocellus.graph.GraphBuilder;
import io.ocellus.graph.HostFunction;
import io.ocellus.graph.ValueOperator;
import io.ocellus.image.Image;
import io.ocellus.image.Samples;
import io.ocellus.value.Type;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads an image's {@link Margins} as the part to which it is then cropped. */
public record Trim() implements ValueOperator {
  public static final FunctionSpec IMG_TRIM =
      FunctionSpec.of(
              Family.GEOMETRY,
              "img_trim",
              image(),
              whole("tolerance", 0, Margins.MOST_TOLERANCE).or(8))
          .summary(
              "An image of u8, u16 or s16 without its borders of one colour, such as the bars of a"
                  + " letterbox. That colour is the top left pixel's, and no channel of a border's"
                  + " pixel differs from it by more than `tolerance`. An image that is all border"
                  + " stays as it is. Around the edges of a JPEG, 32 works better than the default.")
          .example("img_trim(img_pad_to(content, 700, 700))")
          .timedAs("img_trim(bgr)")
          .gives(Type.IMAGE, Trim::lower);

  private record Part(int x, int y, int width, int height) {}

  private static final List<HostFunction> CROP_NUMBERS =
      Stream.<Function<Part, Integer>>of(Part::x, Part::y, Part::width, Part::height)
          .map(number -> HostFunction.of(Part.class, Integer.class, number))
          .toList();

  @Override
  public Type gives() {
    return new Type.Host(Part.class);
  }

  @Override
  public Object read(Image margins) {
    int lines = margins.shape().width();
    int left = Integer.MAX_VALUE;
    int right = 0;
    int top = lines;
    int bottom = 0;
    for (int y = 0; y < lines; y++) {
      int end = Samples.at(margins, 2 * y + 1);
      left = Math.min(left, Samples.at(margins, 2 * y));
      right = Math.max(right, end);
      if (end > 0) {
        top = Math.min(top, y);
        bottom = y + 1;
      }
    }
    // If every line is all border, each starts at the image's width.
    return right == 0
        ? new Part(0, 0, left, lines)
        : new Part(left, top, right - left, bottom - top);
  }

  private static Symbol lower(Arguments call) {
    GraphBuilder graph = call.graph();
    int part = graph.read(new Trim(), call.apply(new Margins(), call.image(), "tolerance").node());
    return call.apply(
        new Crop(Crop.Corner.GIVEN),
        call.image(),
        CROP_NUMBERS.stream().map(number -> new Symbol.Value(graph.call(number, part))).toArray());
  }
}
