package io.ocellus.codec.png;

import io.ocellus.codec.DecodeMode;
import io.ocellus.codec.EncodedImage;
import io.ocellus.codec.ImageInfo;
import io.ocellus.codec.JdkReader;
import io.ocellus.codec.Orientation;
import io.ocellus.codec.Rasters;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Shape;
import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;

/** A PNG, decoded by the JDK. */
public final class PngFile implements EncodedImage {
  private static final int USES_PALETTE = 1;
  static final int USES_COLOR = 2;
  static final int USES_ALPHA = 4;

  private final byte[] file;
  private final int width;
  private final int height;
  private final int bits;
  private final boolean hasColor;
  private final boolean hasAlpha;
  private final Orientation orientation;

  public PngFile(byte[] file) {
    Chunks chunks = new Chunks(file);
    if (!chunks.next().equals("IHDR") || chunks.data().limit() != 13 || !chunks.checksumHolds()) {
      throw new ImageException("the PNG is damaged: it has no sound header");
    }
    ByteBuffer header = chunks.data();
    int colorType = header.get(9);
    this.file = file;
    this.width = header.getInt(0);
    this.height = header.getInt(4);
    this.bits = (colorType & USES_PALETTE) != 0 ? 8 : header.get(8);
    this.hasColor = (colorType & USES_COLOR) != 0;
    if (width < 1 || height < 1) {
      throw new ImageException("the PNG is damaged: its size is %dx%d".formatted(width, height));
    }

    boolean alpha = (colorType & USES_ALPHA) != 0;
    Orientation exif = Orientation.UPRIGHT;
    while (chunks.hasNext()) {
      String type = chunks.next();
      alpha |= type.equals("tRNS");
      exif = type.equals("eXIf") ? Orientation.fromExif(chunks.data()) : exif;
    }
    this.hasAlpha = alpha;
    this.orientation = exif;
  }

  public static boolean starts(byte[] file) {
    return file.length >= Long.BYTES && ByteBuffer.wrap(file).getLong() == Chunks.SIGNATURE;
  }

  @Override
  public ImageInfo info() {
    boolean swap = orientation.swapsAxes();
    int channels = (hasColor ? 3 : 1) + (hasAlpha ? 1 : 0);
    return new ImageInfo("png", swap ? height : width, swap ? width : height, channels, bits);
  }

  @Override
  public Shape shape(DecodeMode mode) {
    return orientation.apply(storedShape(mode));
  }

  @Override
  public Image decode(DecodeMode mode) {
    requireWhole();
    BufferedImage picture = JdkReader.read("PNG", file, reader -> reader.read(0));
    return orientation.apply(Rasters.toImage(picture, storedShape(mode)));
  }

  private Shape storedShape(DecodeMode mode) {
    int ownChannels = hasColor ? 3 : 1;
    return switch (mode) {
      case COLOR -> new Shape(width, height, 3, Depth.U8);
      case GRAY -> new Shape(width, height, 1, Depth.U8);
      case UNCHANGED ->
          new Shape(width, height, hasAlpha ? 4 : ownChannels, bits == 16 ? Depth.U16 : Depth.U8);
    };
  }

  /** The JDK verifies no checksum, and would give wrong pixels for a damaged file. */
  private void requireWhole() {
    Chunks chunks = new Chunks(file);
    for (String type = chunks.next(); !type.equals("IEND"); type = chunks.next()) {
      if ((type.equals("IDAT") || type.equals("PLTE")) && !chunks.checksumHolds()) {
        throw new ImageException(
            "the PNG is damaged: the checksum of its %s chunk is wrong".formatted(type));
      }
    }
  }
}
