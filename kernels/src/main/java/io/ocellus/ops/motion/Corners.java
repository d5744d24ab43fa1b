package io.ocellus.ops.motion;

import static io.ocellus.function.Parameter.flag;
import static io.ocellus.function.Parameter.image;
import static io.ocellus.function.Parameter.number;
import static io.ocellus.function.Parameter.side;

import io.ocellus.function.Arguments;
import io.ocellus.function.Family;
import io.ocellus.function.FunctionSpec;
import io.ocellus.function.Symbol;
import io.ocellus.function.Symbol.Picture;
import io.ocellus.graph.HostFunction;
import io.ocellus.image.ImageException;
import io.ocellus.image.Require;
import io.ocellus.image.Shape;
import io.ocellus.ops.point.Gray;
import io.ocellus.value.Composite;
import io.ocellus.value.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** OpenCV's goodFeaturesToTrack: the choice among {@link CornerPeaks}, which is serial. */
public final class Corners {
  private static final Type TYPE =
      new Type.ListOf(
          new Type.Struct(
              new Type.Field("x", Type.Scalar.INT), new Type.Field("y", Type.Scalar.INT)));

  public static final FunctionSpec IMG_CORNERS =
      FunctionSpec.of(
              Family.MOTION,
              "img_corners",
              image(),
              side("count", 1),
              number("quality").or(0.01),
              number("distance").or(10),
              flag("harris").or(false))
          .summary(
              "`cv2.goodFeaturesToTrack` of the gray of u8: `array<struct<x, y>>` of up to `count` corners, the"
                  + " strongest first. Each has more than `quality` times the greatest strength, and is at least `distance`"
                  + " from the stronger ones. Of two that are equally strong but for rounding,"
                  + " OpenCV may prefer the other.")
          .example("img_corners(content, 3)")
          .timedAs("img_corners(gray, 200)", "img_corners(gray, 200, 0.01, 10, true)")
          .gives(TYPE, Corners::lower);

  private static final String FUNCTION = "img_corners";

  /** With its row in Spark. */
  private static final int CORNER_BYTES = 120;

  private static final HostFunction CHOICE =
      HostFunction.withNumbers(CornerPeaks.Found.class, 3, Object[].class, Corners::choose);

  private record Corner(int x, int y) implements Composite {
    @Override
    public List<Object> fields() {
      return List.of(x, y);
    }
  }

  private Corners() {}

  private static Symbol lower(Arguments call) {
    Picture gray = call.apply(new Gray(FUNCTION), call.image());
    int peaks =
        call.graph()
            .read(new CornerPeaks(call.flag("harris"), 0), gray.node(), call.node("quality"));
    return new Symbol.Computed(
        call.graph()
            .call(CHOICE, peaks, call.node("count"), call.node("quality"), call.node("distance")),
        gray.origin());
  }

  private static Object[] choose(CornerPeaks.Found found, double[] numbers) {
    int count = Require.whole(FUNCTION, "count", numbers[0], 1, Shape.LONGEST_SIDE);
    double distance = numbers[2];
    if (!(numbers[1] > 0 && numbers[1] <= 1 && distance >= 0)) {
      throw new ImageException(
          "%s needs a quality above 0 and up to 1, and a distance of 0 or more, but got %s and %s"
              .formatted(FUNCTION, Require.plain(numbers[1]), Require.plain(distance)));
    }
    StrongestFirst peaks = new StrongestFirst(found.peaks());
    List<Corner> corners = new ArrayList<>();
    BitSet tooNear = new BitSet(found.width() * found.height());
    int[] disc = disc(distance, found);
    while (peaks.hasNext() && corners.size() < count) {
      int pixel = peaks.nextPixel();
      Corner corner = new Corner(pixel % found.width(), pixel / found.width());
      boolean isInside =
          corner.x() > 0
              && corner.x() < found.width() - 1
              && corner.y() > 0
              && corner.y() < found.height() - 1;
      if (isInside && !tooNear.get(pixel)) {
        Require.room(FUNCTION, corners.size(), "corners", CORNER_BYTES, "lower its count");
        corners.add(corner);
        markAround(corner, disc, found, tooNear);
      }
    }
    return corners.toArray();
  }

  /** For each line from a corner's own on, how far to each side pixels are within the distance. */
  private static int[] disc(double distance, CornerPeaks.Found image) {
    int[] reaches = new int[(int) Math.min(Math.ceil(distance), image.height())];
    for (int down = 0; down < reaches.length; down++) {
      double across = Math.sqrt(distance * distance - (double) down * down);
      reaches[down] = (int) Math.max(1, Math.min(image.width(), Math.ceil(across))) - 1;
    }
    return reaches;
  }

  private static void markAround(Corner corner, int[] disc, CornerPeaks.Found image, BitSet marks) {
    int end = Math.min(image.height(), corner.y() + disc.length);
    for (int y = Math.max(0, corner.y() - disc.length + 1); y < end; y++) {
      int reach = disc[Math.abs(y - corner.y())];
      int start = y * image.width();
      marks.set(
          start + Math.max(0, corner.x() - reach),
          start + Math.min(image.width(), corner.x() + reach + 1));
    }
  }
}
