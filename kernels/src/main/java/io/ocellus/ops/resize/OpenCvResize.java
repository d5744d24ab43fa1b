package io.ocellus.ops.resize;

import io.ocellus.image.Depth;
import io.ocellus.image.Shape;
import io.ocellus.ops.filter.Filter;
import io.ocellus.ops.filter.Taps;

/** The filter that {@code cv2.resize} comes to for a method, two sizes and a depth. */
final class OpenCvResize {
  /** What u8's whole weights add up to. */
  private static final float ONE = 2048;

  /** Area sums of this many u8 samples fit an int. */
  private static final int LARGEST_BLOCK = 1 << 23;

  private OpenCvResize() {}

  static Filter filter(Method method, Shape input, Shape output) {
    Axis x = new Axis(input.width(), output.width());
    Axis y = new Axis(input.height(), output.height());
    boolean isBytes = input.depth() == Depth.U8;
    if (method == Method.LANCZOS) {
      return isBytes
          ? Filter.rounding(whole(x.lanczos()), whole(y.lanczos()), 22)
          : Filter.ofFloats(x.lanczos(), y.lanczos());
    }
    if (method == Method.CUBIC) {
      return new Filter(
          isBytes ? scaled(whole(x.cubic()), 1) : x.cubic(),
          isBytes ? scaled(whole(y.cubic()), 1 / (ONE * ONE)) : y.cubic(),
          Filter.Arithmetic.CUBIC,
          0,
          0,
          0);
    }
    boolean area = isByArea(method, x, y);
    if (!area || x.scale() < 1 || y.scale() < 1) {
      Taps across = x.linear(area, true);
      Taps down = y.linear(area, false);
      return isBytes
          ? new Filter(whole(across), whole(down), Filter.Arithmetic.LINEAR, 0, 0, 0)
          : Filter.ofFloats(across, down);
    }
    long block = (long) x.wholeScale() * y.wholeScale();
    if (block == 0 || block > LARGEST_BLOCK) {
      return Filter.ofFloats(x.covers(), y.covers());
    }
    if (roundsTiesUp(x, y, output)) {
      // Linear weights of one half lose no bits, and the host has faster code for those.
      return isBytes
          ? new Filter(half(x.blocks()), half(y.blocks()), Filter.Arithmetic.LINEAR, 0, 0, 0)
          : Filter.rounding(x.blocks(), y.blocks(), 2);
    }
    return new Filter(
        x.blocks(), y.blocks(), Filter.Arithmetic.SCALE, Float.floatToIntBits(1f / block), 0, 0);
  }

  /** OpenCV halves by area even when asked for linear. */
  static boolean isByArea(Method method, Axis x, Axis y) {
    return method == Method.AREA || (method == Method.LINEAR && halves(x, y));
  }

  /** It has a path of its own for halving. */
  static boolean roundsTiesUp(Axis x, Axis y, Shape shape) {
    return halves(x, y)
        && shape.depth() != Depth.F32
        && shape.channels() != 2
        && shape.channels() <= 4;
  }

  private static boolean halves(Axis x, Axis y) {
    return x.wholeScale() == 2 && y.wholeScale() == 2;
  }

  private static Taps whole(Taps floats) {
    return floats.reweighed(bits -> (int) Math.rint(Float.intBitsToFloat(bits) * ONE));
  }

  private static Taps half(Taps blocks) {
    return blocks.reweighed(weight -> (int) ONE / 2);
  }

  private static Taps scaled(Taps wholes, float factor) {
    return wholes.reweighed(weight -> Float.floatToIntBits(weight * factor));
  }
}
