package io.ocellus.ops.geometry;

import io.ocellus.device.Recorder;
import io.ocellus.device.Span;
import io.ocellus.image.Shape;

/**
 * Where a warp's pixels come from, with OpenCV's roundings: in whole pixels for a nearest warp, and
 * with {@link #FRACTION_BITS} for a linear one.
 */
interface Projection {
  int FRACTION_BITS = 5;

  void line(int y, int[] xs, int[] ys);

  /** What {@code warp.cl} works them out from. */
  Span upload(Recorder recorder);

  /**
   * A position is a column's part plus a line's, in 1024ths.
   *
   * @param parts pairs of x and y, for the columns and then for the lines
   */
  record Affine(int[] parts, int shift) implements Projection {
    private static final int BITS = 10;

    static Affine inverse(double[] m, boolean isLinear, Shape output) {
      double scale = reciprocal(m[0] * m[4] - m[1] * m[3]);
      double[] x = {m[4] * scale, m[1] * -scale};
      double[] y = {m[3] * -scale, m[0] * scale};
      double left = -x[0] * m[2] - x[1] * m[5];
      double top = -y[0] * m[2] - y[1] * m[5];
      int shift = isLinear ? BITS - FRACTION_BITS : BITS;
      int[] parts = new int[2 * (output.width() + output.height())];
      for (int i = 0; i < output.width(); i++) {
        parts[2 * i] = fixed(x[0] * i);
        parts[2 * i + 1] = fixed(y[0] * i);
      }
      for (int i = 0, at = 2 * output.width(); i < output.height(); i++) {
        parts[at++] = fixed(x[1] * i + left) + (1 << (shift - 1));
        parts[at++] = fixed(y[1] * i + top) + (1 << (shift - 1));
      }
      return new Affine(parts, shift);
    }

    @Override
    public void line(int y, int[] xs, int[] ys) {
      int line = 2 * (xs.length + y);
      for (int x = 0; x < xs.length; x++) {
        xs[x] = (parts[2 * x] + parts[line]) >> shift;
        ys[x] = (parts[2 * x + 1] + parts[line + 1]) >> shift;
      }
    }

    @Override
    public Span upload(Recorder recorder) {
      return recorder.upload(parts.length, i -> parts[i]);
    }

    /** What does not fit becomes the least int, as on x86. */
    private static int fixed(double value) {
      double nearest = Math.rint(value * (1 << BITS));
      return nearest <= Integer.MAX_VALUE ? (int) nearest : Integer.MIN_VALUE;
    }
  }

  /** OpenCV starts its sums afresh at each block of columns, which shows in the last bit. */
  record Perspective(double[] m, int steps, int block) implements Projection {
    static Perspective inverse(double[] s, boolean isLinear, Shape output) {
      double scale =
          reciprocal(
              s[0] * (s[4] * s[8] - s[5] * s[7])
                  - s[1] * (s[3] * s[8] - s[5] * s[6])
                  + s[2] * (s[3] * s[7] - s[4] * s[6]));
      double[] m = new double[9];
      for (int i = 0; i < m.length; i++) {
        int upper = (i + 1) % 3 * 3;
        int lower = (i + 2) % 3 * 3;
        int left = (i / 3 + 1) % 3;
        int right = (i / 3 + 2) % 3;
        m[i] = (s[upper + left] * s[lower + right] - s[upper + right] * s[lower + left]) * scale;
      }
      return new Perspective(
          m, isLinear ? 1 << FRACTION_BITS : 1, 1024 / Math.min(16, output.height()));
    }

    @Override
    public void line(int y, int[] xs, int[] ys) {
      for (int x = 0; x < xs.length; x++) {
        double depth = term(6, x, y);
        double scale = depth == 0 ? 0 : steps / depth;
        xs[x] = (int) Math.rint(term(0, x, y) * scale);
        ys[x] = (int) Math.rint(term(3, x, y) * scale);
      }
    }

    @Override
    public Span upload(Recorder recorder) {
      return recorder.upload(
          (m.length + 1L) * Double.BYTES,
          (buffer, position) -> {
            for (int i = 0; i < m.length; i++) {
              buffer.putDouble(position + i * Double.BYTES, m[i]);
            }
            buffer.putInt(position + m.length * Double.BYTES, block);
          });
    }

    private double term(int row, int x, int y) {
      return m[row] * (x - x % block) + m[row + 1] * y + m[row + 2] + m[row] * (x % block);
    }
  }

  private static double reciprocal(double determinant) {
    return determinant == 0 ? 0 : 1 / determinant;
  }
}
