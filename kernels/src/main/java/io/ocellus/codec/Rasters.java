package io.ocellus.codec;

import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Luma;
import io.ocellus.image.Samples;
import io.ocellus.image.Shape;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;

/** Takes the stored samples of an ImageIO picture, with none of Java's colour management. */
public final class Rasters {
  private static final int BGRA = 4;

  private Rasters() {}

  /** Gives gray, BGR or BGRA, as the shape's channel count says. 16 bits become 8 by shifting. */
  public static Image toImage(BufferedImage picture, Shape shape) {
    Image image = Image.zeros(shape);
    int width = shape.width();
    int channels = shape.channels();
    int bands = picture.getRaster().getNumBands();
    int shift =
        shape.depth() == Depth.U8 && picture.getSampleModel().getSampleSize(0) == 16 ? 8 : 0;
    int[] stored = new int[width * bands];
    int[] pixels = new int[Math.multiplyExact(width, BGRA)];
    for (int y = 0; y < shape.height(); y++) {
      picture.getRaster().getPixels(0, y, width, 1, stored);
      if (picture.getColorModel() instanceof IndexColorModel palette) {
        lookUp(stored, palette, pixels);
      } else {
        widen(stored, picture.getSampleModel().getSampleSize());
        reorder(stored, bands, shift, pixels);
      }
      narrow(pixels, channels, bands < 3 && !(picture.getColorModel() instanceof IndexColorModel));
      Samples.write(pixels, image, y);
    }
    return image;
  }

  /** The first band, as it is stored. */
  public static Image firstBand(BufferedImage picture, Shape shape) {
    Image image = Image.zeros(shape);
    int[] line = new int[shape.width()];
    for (int y = 0; y < shape.height(); y++) {
      Samples.write(picture.getRaster().getSamples(0, y, line.length, 1, 0, line), image, y);
    }
    return image;
  }

  private static void lookUp(int[] indices, IndexColorModel palette, int[] pixels) {
    for (int x = 0; x < indices.length; x++) {
      int argb = palette.getRGB(indices[x]);
      for (int c = 0; c < BGRA; c++) {
        pixels[BGRA * x + c] = (argb >>> (8 * c)) & 0xff;
      }
    }
  }

  /** Brings the fields of a packed pixel, such as 5, 6 and 5 bits, to 8 bits each. */
  private static void widen(int[] samples, int[] sizes) {
    for (int band = 0; band < sizes.length; band++) {
      if (sizes[band] == 0) {
        throw FormatErrors.damaged("file", "one of its colours has no bits");
      }
      long white = (1L << sizes[band]) - 1;
      // As OpenCV does, though white then falls short of 255.
      boolean isShifted = sizes[band] == 5 || sizes[band] == 6;
      for (int i = band;
          sizes[band] != 8 && sizes[band] != 16 && i < samples.length;
          i += sizes.length) {
        samples[i] =
            isShifted
                ? samples[i] << (8 - sizes[band])
                : (int) ((samples[i] * 255L + white / 2) / white);
      }
    }
  }

  /** From gray or RGB, with or without alpha. */
  private static void reorder(int[] stored, int bands, int shift, int[] pixels) {
    int green = bands < 3 ? 0 : 1;
    for (int from = 0, to = 0; from < stored.length; from += bands, to += BGRA) {
      pixels[to] = stored[from + 2 * green] >> shift;
      pixels[to + 1] = stored[from + green] >> shift;
      pixels[to + 2] = stored[from] >> shift;
      pixels[to + 3] = bands % 2 == 0 ? stored[from + bands - 1] >> shift : 0xffff;
    }
  }

  /** Packs BGRA pixels, in place, down to a channel count. */
  private static void narrow(int[] pixels, int channels, boolean isGray) {
    for (int from = 0, to = 0; from < pixels.length; from += BGRA, to += channels) {
      if (channels == 1 && !isGray) {
        pixels[to] = Luma.of(pixels[from], pixels[from + 1], pixels[from + 2]);
      } else {
        for (int c = 0; c < channels; c++) {
          pixels[to + c] = pixels[from + c];
        }
      }
    }
  }
}
