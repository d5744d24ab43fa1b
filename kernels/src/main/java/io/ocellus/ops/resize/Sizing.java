package io.ocellus.ops.resize;

import io.ocellus.image.Require;
import io.ocellus.image.Shape;

/**
 * How a resize's numbers give its output's size. They are a width and a height, one side, or {@link
 * Buckets}.
 */
public enum Sizing {
  EXACT,
  SHORTER,
  WITHIN_BOX,
  FILL_BOX,
  COVER_BOX,
  COVER_BUCKET;

  Shape apply(String function, Shape input, double[] numbers) {
    if (this == COVER_BUCKET) {
      return COVER_BOX.apply(function, input, Buckets.of(numbers).nearest(input));
    }
    long width = input.width();
    long height = input.height();
    if (this == SHORTER) {
      long size = side(function, "size", numbers[0]);
      long shorter = Math.min(width, height);
      long newWidth = width * size / shorter;
      long newHeight = height * size / shorter;
      return input.withSize(
          side(function, "resulting width", (double) newWidth),
          side(function, "resulting height", (double) newHeight));
    }
    int across = side(function, "width", numbers[0]);
    int down = side(function, "height", numbers[1]);
    if (this == EXACT) {
      return input.withSize(across, down);
    }
    if (this == WITHIN_BOX && width <= across && height <= down) {
      return input;
    }
    boolean isWider = width * down >= height * across;
    boolean takesWidth = this == COVER_BOX ? !isWider : isWider;
    return takesWidth
        ? input.withSize(
            across, side(function, "resulting height", rounded(height * across, width)))
        : input.withSize(side(function, "resulting width", rounded(width * down, height)), down);
  }

  private static double rounded(long dividend, long divisor) {
    return (double) Math.max(1, (2 * dividend + divisor) / (2 * divisor));
  }

  private static int side(String function, String name, double value) {
    return Require.whole(function, name, value, 1, Shape.LONGEST_SIDE);
  }
}
