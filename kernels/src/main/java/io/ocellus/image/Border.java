package io.ocellus.image;

/** What lies outside an image. */
public enum Border {
  CONSTANT,
  REPLICATE,
  REFLECT,
  REFLECT101,
  /** Nothing: a result that would need it is not computed, and is 0. */
  UNDEFINED;

  public static final int OUTSIDE = -1;

  /** The position that stands for i on an axis of this length, or {@link #OUTSIDE}. */
  public int index(int i, int length) {
    if (i >= 0 && i < length) {
      return i;
    }
    return switch (this) {
      case CONSTANT, UNDEFINED -> OUTSIDE;
      case REPLICATE -> i < 0 ? 0 : length - 1;
      case REFLECT -> fold(i, 2L * length, 2L * length - 1);
      case REFLECT101 -> length == 1 ? 0 : fold(i, 2L * length - 2, 2L * length - 2);
    };
  }

  private static int fold(int i, long period, long mirror) {
    long phase = Math.floorMod((long) i, period);
    return (int) Math.min(phase, mirror - phase);
  }
}
