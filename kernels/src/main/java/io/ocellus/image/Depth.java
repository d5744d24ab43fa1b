package io.ocellus.image;

import java.util.Locale;

/** The type of one sample. */
public enum Depth {
  /** One bit that stands for a u8 sample of 0 or 255. Masks never reach users in this form. */
  BIT(1),
  U8(8),
  U16(16),
  S16(16),
  F32(32);

  private final int bits;

  Depth(int bits) {
    this.bits = bits;
  }

  public int bits() {
    return bits;
  }

  /** The word that users see in messages and pass as an argument. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
