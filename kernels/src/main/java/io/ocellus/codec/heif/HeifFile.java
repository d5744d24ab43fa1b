package io.ocellus.codec.heif;

import io.ocellus.codec.Annotations;
import io.ocellus.codec.ImageInfo;
import io.ocellus.codec.WholeImage;
import io.ocellus.image.Image;

/**
 * The main picture of an AVIF or a HEIC. Its turn is part of the format, so EXIF's is not applied.
 */
public final class HeifFile extends WholeImage {
  private final byte[] file;
  private final String format;

  private HeifFile(Header header, byte[] file, String format) {
    super(header);
    this.file = file;
    this.format = format;
  }

  public static boolean hasLibHeif() {
    return LibHeif.INSTALLED;
  }

  public static HeifFile open(byte[] file, String format) {
    try (LibHeif heif = LibHeif.open(file, format)) {
      ImageInfo info = heif.info();
      return new HeifFile(
          Header.plain(info.format(), info.width(), info.height(), info.channels(), info.bits()),
          file,
          format);
    }
  }

  @Override
  public Annotations annotations() {
    try (LibHeif heif = LibHeif.open(file, format)) {
      return new Annotations(1, heif.exif(file.length), 0, 0);
    }
  }

  @Override
  protected Image decodeStored() {
    try (LibHeif heif = LibHeif.open(file, format)) {
      Image image = heif.decode(header.keptShape());
      image.swapRedAndBlue();
      if (image.shape().channels() == 4 && heif.isPremultiplied()) {
        divideByAlpha(image, (1 << header.stored().bits()) - 1);
      }
      return image;
    }
  }

  @Override
  protected int toEightBits(int sample) {
    return Math.min(255, sample >> (header.stored().bits() - 8));
  }
}
