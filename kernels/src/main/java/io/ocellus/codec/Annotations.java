package io.ocellus.codec;

import io.ocellus.image.ImageException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What a file says beside its pixels.
 *
 * @param exif from its TIFF header on
 * @param dpiX 0 if the format's own header does not say
 */
public record Annotations(int pages, @Nullable ByteBuffer exif, double dpiX, double dpiY) {
  public static final Annotations NONE = new Annotations(1, null, 0, 0);
  public static final double INCHES_PER_METRE = 1 / 0.0254;
  public static final double CENTIMETRES_PER_INCH = 2.54;

  /** Each takes a step to find. */
  private static final int MOST_PAGES = 100_000;

  public static void requireFew(int pages, String format) {
    if (pages > MOST_PAGES) {
      throw new ImageException("the %s has more than %d pages".formatted(format, MOST_PAGES));
    }
  }

  public static ImageException noPage(int index, int pages) {
    return new ImageException(
        "there is no page %d: the file has %d, counted from 0".formatted(index, pages));
  }
}
