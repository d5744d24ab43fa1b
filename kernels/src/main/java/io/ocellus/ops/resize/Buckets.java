package io.ocellus.ops.resize;

import io.ocellus.image.ImageException;
import io.ocellus.image.NumberArray;
import io.ocellus.image.Require;
import io.ocellus.image.Shape;
import java.util.Arrays;

/** The sizes that {@code img_bucket} chooses from. */
final class Buckets {
  /** A width and a height for each. */
  private final double[] sides;

  private Buckets(double[] sides) {
    this.sides = sides;
  }

  /** From an operator's numbers. Throws unless every size is sound, even one that no image gets. */
  static Buckets of(double[] numbers) {
    NumberArray sizes = NumberArray.at(numbers, 0);
    double[] sides = sizes.values();
    if (sizes.rows() < 1 || sides.length != 2 * sizes.rows()) {
      throw new ImageException("img_bucket needs its sizes to be one or more array(width, height)");
    }
    for (int i = 0; i < sides.length; i++) {
      Require.whole("img_bucket", i % 2 == 0 ? "width" : "height", sides[i], 1, Shape.LONGEST_SIDE);
    }
    return new Buckets(sides);
  }

  /** The width and the height of the first that is nearest in aspect. */
  double[] nearest(Shape image) {
    int best = 0;
    for (int at = 2; at < sides.length; at += 2) {
      if (keptShare(image, at) > keptShare(image, best)) {
        best = at;
      }
    }
    return Arrays.copyOfRange(sides, best, best + 2);
  }

  /** One division of exact products, so that equal shares are equal numbers. */
  private double keptShare(Shape image, int at) {
    double one = image.width() * sides[at + 1];
    double other = image.height() * sides[at];
    return Math.min(one, other) / Math.max(one, other);
  }
}
