package io.ocellus.value;

import io.ocellus.image.Depth;
import java.util.Locale;

/** The type of a tensor's numbers. */
public enum Precision {
  F32(Depth.F32),
  F16(Depth.U16),
  BF16(Depth.U16),
  U8(Depth.U8);

  private final Depth depth;

  Precision(Depth depth) {
    this.depth = depth;
  }

  /** That of an image whose samples are as large. */
  public Depth depth() {
    return depth;
  }

  public int bytes() {
    return depth.bits() / Byte.SIZE;
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The nearest number of this type, ties to even. */
  public int bits(float value) {
    int bits = Float.floatToIntBits(value);
    return switch (this) {
      case F32 -> bits;
      case F16 -> (bits >>> 16 & 0x8000) | half(Math.abs(value));
      case BF16 -> (bits + 0x7fff + (bits >>> 16 & 1)) >>> 16;
      case U8 -> (int) value;
    };
  }

  private static int half(float size) {
    int exponent = Math.max(Math.getExponent(size), -14);
    // The leading one, or a carry out of the fraction, adds itself to the exponent.
    double bits = ((exponent + 14) << 10) + Math.rint(Math.scalb(size, 10 - exponent));
    return (int) Math.min(bits, 0x7c00);
  }
}
