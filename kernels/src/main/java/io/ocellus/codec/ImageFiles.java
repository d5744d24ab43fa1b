package io.ocellus.codec;

import io.ocellus.codec.jpeg.JpegFile;
import io.ocellus.codec.png.PngFile;
import io.ocellus.image.ImageException;

/** Tells formats apart by their content. */
public final class ImageFiles {
  /** Enough of a file to tell its format. */
  public static final int HEAD_BYTES = 64;

  private ImageFiles() {}

  /** Whether a file that starts with these bytes is worth reading. */
  public static boolean recognises(byte[] head) {
    return JpegFile.starts(head) || PngFile.starts(head);
  }

  /** Reads the header, and no pixels. */
  public static EncodedImage open(byte[] file) {
    if (JpegFile.starts(file)) {
      return new JpegFile(file);
    }
    if (PngFile.starts(file)) {
      return new PngFile(file);
    }
    throw new ImageException(
        file.length == 0 ? "the file is empty" : "the file is not a JPEG or a PNG");
  }
}
