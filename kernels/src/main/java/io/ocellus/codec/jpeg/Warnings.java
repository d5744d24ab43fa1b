package io.ocellus.codec.jpeg;

import java.util.List;

/** libjpeg only warns when picture data is lost, and fills in gray. Here that is an error. */
final class Warnings {
  private static final List<String> TRUNCATION =
      List.of("Premature end of JPEG file", "Truncated File");
  private static final List<String> HARMLESS =
      List.of(
          "extraneous bytes before marker",
          "Unknown Adobe color transform",
          "Invalid SOS parameters for sequential JPEG");

  private Warnings() {}

  /** Returns if the picture is whole in spite of this warning. */
  static void requireHarmless(String warning, byte[] file) {
    if (TRUNCATION.stream().anyMatch(warning::contains)) {
      throw Segments.truncated();
    }
    if (HARMLESS.stream().noneMatch(warning::contains)) {
      throw Segments.damaged(warning);
    }
    // Only the first warning is reported, so this one may hide a missing end.
    Segments segments = new Segments(file);
    int marker;
    do {
      marker = segments.next();
    } while (marker != Segments.END_OF_IMAGE);
  }
}
