package io.ocellus.device;

/**
 * Where some of one row's bytes lie in a batch's arena. A kernel sees it as a {@code uint} offset.
 *
 * @param offset from the start of the row's share of the region
 */
public record Span(Region region, long offset) {
  /** Every span and every row of pixels starts at a multiple of this, for 16-byte loads. */
  public static final int ALIGNMENT = 16;

  /** The parts of an arena, in their order. One copy moves each of the last two. */
  public enum Region {
    SCRATCH,
    DOWNLOAD,
    UPLOAD
  }

  public Span plus(long bytes) {
    return new Span(region, offset + bytes);
  }

  public static long aligned(long bytes) {
    return (bytes + ALIGNMENT - 1) & -ALIGNMENT;
  }
}
