package io.ocellus.ops.filter;

import io.ocellus.image.Bytes;
import io.ocellus.image.Image;
import java.util.Arrays;

/**
 * A filter of u8 on the host whose weights are floats, none negative and none outside the picture.
 * Each sum is added up in the order of its taps.
 */
final class FloatFilter extends HostFilter<float[]> {
  /** Adding this leaves a small float's nearest integer in the low bits. */
  static final float ROUNDER = 0x1.8p23f;

  /** Looking a level up is faster than converting it. */
  private static final float[] LEVELS = new float[256];

  static {
    for (int level = 0; level < LEVELS.length; level++) {
      LEVELS[level] = level;
    }
  }

  /** Of the taps across, as indices into the source. */
  private final int[] positions;

  private final float[] weights;

  /** A line, and a byte more, so that any pixel of three can be read as an int. */
  private final byte[] source;

  FloatFilter(Filter filter, Image input) {
    super(filter, input);
    int[] entries = filter.across().entries();
    this.positions = new int[entries.length / 2];
    this.weights = new float[positions.length];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = entries[2 * i] * channels;
      weights[i] = Float.intBitsToFloat(entries[2 * i + 1]);
    }
    this.source = new byte[input.shape().lineSamples() + 1];
  }

  @Override
  protected float[] newLine(int samples) {
    return new float[samples];
  }

  @Override
  protected void filterAcross(int line, float[] out) {
    System.arraycopy(input.data(), line * (source.length - 1), source, 0, source.length - 1);
    int count = filter.across().count();
    if (channels == 3) {
      ofThree(count, out);
    } else {
      for (int c = 0; c < channels; c++) {
        for (int to = c, tap = 0; to < out.length; to += channels) {
          float sum = 0;
          for (int end = tap + count; tap != end; tap++) {
            sum += weights[tap] * level(source[positions[tap] + c], 0);
          }
          out[to] = sum;
        }
      }
    }
  }

  @Override
  protected void accumulate(float[] line, int weight, float[] sums) {
    add(line, weight, sums);
  }

  static void add(float[] line, int weight, float[] sums) {
    float factor = Float.intBitsToFloat(weight);
    for (int i = 0; i < sums.length; i++) {
      sums[i] += factor * line[i];
    }
  }

  @Override
  protected void finish(float[] sums, Image output, int y) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] = Math.min(sums[i], 255) + ROUNDER;
    }
    byte[] out = output.data();
    for (int i = 0, start = y * sums.length; i < sums.length; i++) {
      out[start + i] = (byte) Float.floatToRawIntBits(sums[i]);
    }
    Arrays.fill(sums, 0);
  }

  private static float level(int pixel, int channel) {
    return LEVELS[pixel >> 8 * channel & 0xff];
  }

  private void ofThree(int count, float[] out) {
    for (int to = 0, tap = 0; to < out.length; to += 3) {
      float blue = 0;
      float green = 0;
      float red = 0;
      for (int end = tap + count; tap != end; tap++) {
        int pixel = Bytes.getInt(source, positions[tap]);
        float weight = weights[tap];
        blue += weight * level(pixel, 0);
        green += weight * level(pixel, 1);
        red += weight * level(pixel, 2);
      }
      out[to] = blue;
      out[to + 1] = green;
      out[to + 2] = red;
    }
  }
}
