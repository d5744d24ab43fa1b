package io.ocellus.ops.motion;

import io.ocellus.device.Delivery;
import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Plane;
import io.ocellus.device.Recorder;
import io.ocellus.device.Span;
import io.ocellus.device.Work;
import io.ocellus.graph.Accepts;
import io.ocellus.graph.ValueOperator;
import io.ocellus.image.Border;
import io.ocellus.image.Footprint;
import io.ocellus.image.Heap;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Shape;
import io.ocellus.runtime.ProgramSource;
import io.ocellus.value.Type;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * The pixels of a gray image that are at least as strong a corner as their eight neighbours. The
 * strength is OpenCV's, of a window of 3x3, from sums that are exact and not scaled.
 *
 * @param quality the share of the greatest strength that a peak must exceed. Each row gives its own
 *     through {@link #with}, and {@link Corners} checks it.
 */
record CornerPeaks(boolean isHarris, double quality) implements ValueOperator {
  /** Each peak is the bits of its strength, above its pixel's number. They are in any order. */
  record Found(int width, int height, long[] peaks) {
    static int bits(long peak) {
      return (int) (peak >> Integer.SIZE);
    }
  }

  private static final float HARRIS_K = 0.04f;

  /** With a ring of strengths around it, a tile is whole blocks of 4 by 8. */
  private static final int TILE_WIDTH = 124;

  private static final int TILE_HEIGHT = 30;
  private static final int SLOT_BYTES = (TILE_WIDTH * TILE_HEIGHT + 1) * Long.BYTES;

  /** A photo has a peak in about 20 pixels. A small pattern may have one in each. */
  private static final int PIXELS_PER_PEAK = 8;

  private static final int SMALL_PIXELS = 1 << 14;

  private static final ProgramSource PROGRAM =
      DeviceKernel.program(
              CornerPeaks.class, DeviceKernel.SAMPLES, DeviceKernel.EXACT, "corner_peaks.cl")
          .define("HARRIS_K", Float.floatToIntBits(HARRIS_K))
          .define("TILE_WIDTH", TILE_WIDTH)
          .define("TILE_HEIGHT", TILE_HEIGHT)
          .define("SLOT_BYTES", SLOT_BYTES);

  @Override
  public Type gives() {
    return new Type.Host(Found.class);
  }

  @Override
  public CornerPeaks with(double number) {
    return new CornerPeaks(isHarris, number);
  }

  @Override
  public Accepts takes() {
    return Accepts.PIXELS;
  }

  @Override
  public Footprint result(Shape shape) {
    return Footprint.upTo(usualBytes(shape));
  }

  @Override
  public Footprint allocates(Shape shape) {
    return result(shape).times(3);
  }

  @Override
  public Found read(Image gray) {
    int width = gray.shape().width();
    int height = gray.shape().height();
    // Rings of three lines, each with a pixel more at both ends.
    int[][][] products = new int[3][3][width + 2];
    float[][] strengths = new float[3][width + 2];
    LongStream.Builder peaks = LongStream.builder();
    long count = 0;
    for (int y = -1; y <= height + 1; y++) {
      multiplyGradients(gray, Border.REFLECT101.index(y, height), products[(y + 1) % 3]);
      if (y >= 1) {
        Arrays.fill(strengths[y % 3], 0);
      }
      if (y >= 1 && y <= height) {
        measure(products, strengths[y % 3]);
      }
      if (y >= 2) {
        count += listPeaks(strengths, strengths[(y - 1) % 3], (y - 2) * width, peaks);
      }
      if (count * Long.BYTES > Math.max(usualBytes(gray.shape()), Heap.BULKY_ROW)) {
        throw new ImageException(
            "img_corners has found more than %d possible corners, as in a fine pattern; blur or shrink the image first"
                .formatted(count - 1));
      }
    }
    return new Found(width, height, strong(LongBuffer.wrap(peaks.build().toArray())));
  }

  @Override
  public Delivery onDevice(Plane gray, Recorder recorder) {
    Shape shape = gray.shape();
    long tiles =
        Recorder.parts(shape.width(), TILE_WIDTH) * Recorder.parts(shape.height(), TILE_HEIGHT);
    Span slots = recorder.scratch(tiles * SLOT_BYTES);
    Span lengths = recorder.scratch(tiles * Integer.BYTES);
    recorder.launch(
        new DeviceKernel(PROGRAM.define("IS_HARRIS", isHarris ? 1 : 0), "corner_peaks", 128),
        Work.of(tiles, 4L * TILE_WIDTH * TILE_HEIGHT),
        gray,
        slots,
        lengths);
    return new Delivery.Pieces(
        (int) tiles,
        slots,
        SLOT_BYTES,
        lengths,
        usualBytes(shape),
        bytes ->
            new Found(
                shape.width(),
                shape.height(),
                strong(bytes.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer())));
  }

  /** Most peaks are too weak, so only the others are copied. */
  private long[] strong(LongBuffer peaks) {
    // Strengths are not negative, so their bits sort as they do.
    int greatest = 0;
    for (int i = 0; i < peaks.limit(); i++) {
      greatest = Math.max(greatest, Found.bits(peaks.get(i)));
    }
    int least = Float.floatToIntBits((float) (Float.intBitsToFloat(greatest) * quality));
    LongStream.Builder strong = LongStream.builder();
    for (int i = 0; i < peaks.limit(); i++) {
      if (Found.bits(peaks.get(i)) > least) {
        strong.add(peaks.get(i));
      }
    }
    return strong.build().toArray();
  }

  private static long usualBytes(Shape shape) {
    return Long.BYTES
        * (1 + Math.max(shape.pixels() / PIXELS_PER_PEAK, Math.min(shape.pixels(), SMALL_PIXELS)));
  }

  /** Of Sobel's gradients along one line: x by x, x by y, and y by y. */
  private static void multiplyGradients(Image gray, int y, int[][] products) {
    int width = gray.shape().width();
    byte[] data = gray.data();
    int above = Border.REFLECT101.index(y - 1, gray.shape().height()) * width;
    int line = y * width;
    int below = Border.REFLECT101.index(y + 1, gray.shape().height()) * width;
    for (int i = 0; i < width + 2; i++) {
      int x = Border.REFLECT101.index(i - 1, width);
      int left = Border.REFLECT101.index(x - 1, width);
      int right = Border.REFLECT101.index(x + 1, width);
      int falling = (data[below + right] & 0xff) - (data[above + left] & 0xff);
      int rising = (data[above + right] & 0xff) - (data[below + left] & 0xff);
      int alongX =
          falling + rising + 2 * ((data[line + right] & 0xff) - (data[line + left] & 0xff));
      int alongY = falling - rising + 2 * ((data[below + x] & 0xff) - (data[above + x] & 0xff));
      products[0][i] = alongX * alongX;
      products[1][i] = alongX * alongY;
      products[2][i] = alongY * alongY;
    }
  }

  private void measure(int[][][] products, float[] strengths) {
    float[] xx = windowSums(products, 0);
    float[] xy = windowSums(products, 1);
    float[] yy = windowSums(products, 2);
    if (isHarris) {
      for (int i = 1; i < strengths.length - 1; i++) {
        float trace = xx[i] + yy[i];
        strengths[i] = xx[i] * yy[i] - xy[i] * xy[i] - HARRIS_K * trace * trace;
      }
      return;
    }
    for (int i = 1; i < strengths.length - 1; i++) {
      float halfDifference = (xx[i] - yy[i]) * 0.5f;
      float root = (float) Math.sqrt(halfDifference * halfDifference + xy[i] * xy[i]);
      strengths[i] = (xx[i] + yy[i]) * 0.5f - root;
    }
  }

  private static float[] windowSums(int[][][] products, int part) {
    int[] first = products[0][part];
    int[] second = products[1][part];
    int[] third = products[2][part];
    int[] columns = new int[first.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = first[i] + second[i] + third[i];
    }
    float[] sums = new float[columns.length];
    for (int i = 1; i < sums.length - 1; i++) {
      sums[i] = (float) (columns[i - 1] + columns[i] + columns[i + 1]);
    }
    return sums;
  }

  /** Returns how many it has added. */
  private static int listPeaks(
      float[][] lines, float[] middle, int firstPixel, LongStream.Builder peaks) {
    float[] columns = greatest(lines[0], lines[1], lines[2]);
    float[] windows =
        greatest(
            Layers.shifted(columns, -1, new float[columns.length]),
            columns,
            Layers.shifted(columns, 1, new float[columns.length]));
    int count = 0;
    for (int i = 1; i < middle.length - 1; i++) {
      if (middle[i] >= windows[i] && middle[i] > 0) {
        peaks.add((long) Float.floatToIntBits(middle[i]) << Integer.SIZE | (firstPixel + i - 1));
        count++;
      }
    }
    return count;
  }

  private static float[] greatest(float[] a, float[] b, float[] c) {
    float[] greatest = new float[a.length];
    for (int i = 0; i < greatest.length; i++) {
      greatest[i] = Math.max(a[i], Math.max(b[i], c[i]));
    }
    return greatest;
  }
}
