package io.ocellus.codec;

import io.ocellus.image.Depth;
import io.ocellus.image.Footprint;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Luma;
import io.ocellus.image.Samples;
import io.ocellus.image.Shape;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A format that is decoded as it is stored, and brought to the other modes from there. */
public abstract class WholeImage implements EncodedImage {
  /**
   * What a header says.
   *
   * @param stored as in the file, before the orientation
   * @param keptChannels those of the mode {@code unchanged}
   * @param isColor whether the first three of those are blue, green and red
   */
  public record Header(
      ImageInfo stored, int keptChannels, Depth depth, boolean isColor, Orientation orientation) {
    public Header {
      if (stored.width() < 1 || stored.height() < 1) {
        throw FormatErrors.damaged(
            displayName(stored.format()),
            "its size is %dx%d".formatted(stored.width(), stored.height()));
      }
    }

    /** Of an upright gray, BGR or BGRA picture. Gray with alpha is kept as BGRA. */
    public static Header plain(String format, int width, int height, int channels, int bits) {
      return new Header(
          new ImageInfo(format, width, height, channels, bits),
          channels == 2 ? 4 : channels,
          bits > 8 ? Depth.U16 : Depth.U8,
          channels > 1,
          Orientation.UPRIGHT);
    }

    public Header turned(Orientation turn) {
      return new Header(stored, keptChannels, depth, isColor, turn);
    }

    public Shape keptShape() {
      return new Shape(stored.width(), stored.height(), keptChannels, depth);
    }

    private static String displayName(String format) {
      return format.equals("webp") ? "WebP" : format.toUpperCase(Locale.ROOT);
    }
  }

  protected final Header header;

  protected WholeImage(Header header) {
    this.header = header;
  }

  /** The picture in the header's kept shape. */
  protected abstract Image decodeStored();

  /**
   * For a format whose colours depend on the mode. For any but {@code unchanged}, it may give them
   * in 8 bits, and for {@code gray} in one channel.
   */
  protected Image decodeStored(DecodeMode mode) {
    return decodeStored();
  }

  /** Whether the fourth of the kept channels is alpha. */
  protected boolean hasAlpha() {
    return header.isColor() && header.keptChannels() == 4;
  }

  /** Whether the colours have been multiplied by it. */
  protected boolean isPremultiplied() {
    return false;
  }

  /** The depth of the mode {@code indices}; null if the file is in colour. */
  protected @Nullable Depth indexDepth() {
    return header.keptChannels() == 1 ? header.depth() : null;
  }

  /** One channel of that depth, as stored. */
  protected Image decodeIndices() {
    return decodeStored();
  }

  @Override
  public Orientation orientation() {
    return header.orientation();
  }

  /** A format that has an orientation overrides this. */
  @Override
  public EncodedImage asStored() {
    return this;
  }

  protected int toEightBits(int sample) {
    return sample >> 8;
  }

  @Override
  public ImageInfo info() {
    return header.orientation().apply(header.stored());
  }

  @Override
  public Shape shape(DecodeMode mode) {
    return header.orientation().apply(storedShape(mode));
  }

  @Override
  public Image decode(DecodeMode mode) {
    storedShape(mode).requireRoom();
    return header
        .orientation()
        .apply(mode == DecodeMode.INDICES ? decodeIndices() : inMode(decodeStored(mode), mode));
  }

  /**
   * Brings the picture, or a part of it, from the kept channels to a mode other than {@code
   * indices}.
   */
  protected final Image inMode(Image stored, DecodeMode mode) {
    if (mode == DecodeMode.UNCHANGED) {
      return stored;
    }
    if (mode == DecodeMode.SRGB) {
      return Srgb.of(inMode(stored, DecodeMode.BGRA), Srgb.neededBy(this));
    }
    Shape shape = pixel(mode).withSize(stored.shape().width(), stored.shape().height());
    boolean isReady = stored.shape().equals(shape) && (mode == DecodeMode.GRAY || header.isColor());
    Image image = isReady ? stored : narrowed(stored, shape);
    if (shape.channels() == 4 && isPremultiplied()) {
      divideByAlpha(image, 255);
    }
    return image;
  }

  protected static void divideByAlpha(Image bgra, long opaque) {
    int[] line = new int[bgra.shape().lineSamples()];
    for (int y = 0; y < bgra.shape().height(); y++) {
      Samples.read(bgra, y, line, 0);
      for (int i = 0; i < line.length; i++) {
        int alpha = line[i | 3];
        if (i % 4 < 3 && alpha > 0) {
          line[i] = (int) Math.min(opaque, (line[i] * opaque + alpha / 2) / alpha);
        }
      }
      Samples.write(line, bgra, y);
    }
  }

  @Override
  public Footprint scratch(DecodeMode mode) {
    Shape kept = header.keptShape();
    Shape shape = storedShape(mode);
    // Some files also go through a raster of the JDK's, a frame or one whole strip.
    return Footprint.upTo(2L * kept.bytes() + (mode == DecodeMode.SRGB ? 4 * kept.pixels() : 0))
        .plus(
            Math.max(kept.equals(shape) ? 0 : kept.bytes(), header.orientation().copyBytes(shape)));
  }

  /**
   * One pixel in a mode. A picture that is read in parts may be too large for a shape of its own.
   */
  public final Shape pixel(DecodeMode mode) {
    Shape kept = new Shape(1, 1, header.keptChannels(), header.depth());
    if (mode == DecodeMode.UNCHANGED) {
      return kept;
    }
    if (mode == DecodeMode.INDICES) {
      Depth depth = indexDepth();
      if (depth == null) {
        throw FormatErrors.noIndices();
      }
      return new Shape(1, 1, 1, depth);
    }
    if (kept.depth() != Depth.U16
        && kept.depth() != Depth.U8
        && header.stored().bits() > Byte.SIZE) {
      throw new ImageException(
          "the file has %s samples, which only the mode 'unchanged' reads; img_convert then scales them"
              .formatted(kept.depth().word()));
    }
    int channels = mode == DecodeMode.GRAY ? 1 : mode == DecodeMode.BGRA && hasAlpha() ? 4 : 3;
    return new Shape(1, 1, channels, Depth.U8);
  }

  private Shape storedShape(DecodeMode mode) {
    Shape kept = header.keptShape();
    return pixel(mode).withSize(kept.width(), kept.height());
  }

  private Image narrowed(Image stored, Shape shape) {
    if (shape.channels() == 1 && header.isColor() && stored.shape().depth() == Depth.U8) {
      return Luma.of(stored);
    }
    Image image = Image.zeros(shape);
    int[] in = new int[stored.shape().lineSamples()];
    int[] out = new int[shape.lineSamples()];
    int green = header.isColor() ? 1 : 0;
    for (int y = 0; y < shape.height(); y++) {
      Samples.read(stored, y, in, 0);
      if (stored.shape().depth() != Depth.U8) {
        Arrays.setAll(in, i -> toEightBits(in[i]));
      }
      for (int from = 0, to = 0; to < out.length; from += header.keptChannels()) {
        if (shape.channels() == 1) {
          out[to++] = Luma.of(in[from], in[from + green], in[from + 2 * green]);
        } else {
          out[to++] = in[from];
          out[to++] = in[from + green];
          out[to++] = in[from + 2 * green];
          if (shape.channels() == 4) {
            out[to++] = in[from + 3];
          }
        }
      }
      Samples.write(out, image, y);
    }
    return image;
  }
}
