package io.ocellus.ops.filter;

import io.ocellus.image.Bytes;
import io.ocellus.image.Image;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;

/**
 * A {@link FloatFilter} of three channels, whose lines of sums hold one channel after the other.
 * Java 17 vectorises no conversion between ints and floats. So a level is put in the low bits of a
 * large float, and bits pass between the two types by a copy.
 */
final class FloatColourFilter extends HostFilter<float[]> {
  private static final int ROUNDER_BITS = Float.floatToIntBits(FloatFilter.ROUNDER);

  private final ColourLines lines;
  private final float[][] weights;
  private final int[] pixels;
  private final float[] levels;
  private final byte[] bits;
  private final FloatBuffer floats;

  FloatColourFilter(Filter filter, Image input) {
    super(filter, input);
    this.lines = new ColourLines(filter.across(), input);
    this.pixels = new int[lines.width];
    this.levels = new float[channels * lines.width];
    this.weights = new float[filter.across().count()][levels.length];
    for (int k = 0; k < weights.length; k++) {
      for (int c = 0; c < channels; c++) {
        for (int x = 0; x < lines.width; x++) {
          weights[k][c * lines.width + x] = Float.intBitsToFloat(lines.weights(k)[x]);
        }
      }
    }
    this.bits = new byte[Float.BYTES * levels.length];
    this.floats = ByteBuffer.wrap(bits).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
  }

  @Override
  protected float[] newLine(int samples) {
    return new float[samples];
  }

  @Override
  protected void filterAcross(int line, float[] out) {
    lines.load(line);
    Arrays.fill(out, 0);
    for (int k = 0; k < weights.length; k++) {
      lines.gather(k, pixels);
      for (int c = 0; c < channels; c++) {
        putLevels(pixels, Byte.SIZE * c, bits, Float.BYTES * c * lines.width);
      }
      floats.get(0, levels);
      addWeighed(levels, weights[k], out);
    }
  }

  @Override
  protected void accumulate(float[] line, int weight, float[] sums) {
    FloatFilter.add(line, weight, sums);
  }

  @Override
  protected void finish(float[] sums, Image output, int y) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += FloatFilter.ROUNDER;
    }
    floats.put(0, sums);
    for (int c = channels - 1; c >= 0; c--) {
      pushLevels(bits, Float.BYTES * c * lines.width, pixels);
    }
    lines.write(pixels, output, y);
    Arrays.fill(sums, 0);
  }

  private static void putLevels(int[] pixels, int shift, byte[] bits, int start) {
    for (int x = 0; x < pixels.length; x++) {
      Bytes.putInt(bits, start + Float.BYTES * x, (pixels[x] >> shift & 0xff) | ROUNDER_BITS);
    }
  }

  private static void addWeighed(float[] levels, float[] weights, float[] sums) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += weights[i] * (levels[i] - FloatFilter.ROUNDER);
    }
  }

  /** Saturates a channel, and shifts it into each pixel's lowest byte. */
  private static void pushLevels(byte[] bits, int start, int[] pixels) {
    for (int x = 0; x < pixels.length; x++) {
      int level = Bytes.getInt(bits, start + Float.BYTES * x);
      pixels[x] = pixels[x] << 8 | ((level | (ROUNDER_BITS + 255 - level) >> 31) & 0xff);
    }
  }
}
