package io.ocellus.codec.pnm;

import io.ocellus.codec.FormatErrors;
import io.ocellus.codec.PackedBits;
import io.ocellus.codec.WholeImage;
import io.ocellus.image.Image;
import io.ocellus.image.Samples;
import io.ocellus.image.Shape;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * A PBM, PGM or PPM, in text or in binary. Samples are scaled so that the file's maximum is white.
 */
public final class PnmFile extends WholeImage {
  /** Reads the numbers of the header, and those of a file in text. */
  private static final class Numbers {
    private final byte[] file;
    private int at;

    Numbers(byte[] file, int at) {
      this.file = file;
      this.at = at;
    }

    int next(int mostDigits) {
      boolean inComment = false;
      for (;
          at < file.length && (inComment || file[at] == '#' || Character.isWhitespace(file[at]));
          at++) {
        inComment = (inComment || file[at] == '#') && file[at] != '\n' && file[at] != '\r';
      }
      int start = at;
      long value = 0;
      for (;
          at < file.length && at - start < mostDigits && file[at] >= '0' && file[at] <= '9';
          at++) {
        value = Math.min(10 * value + file[at] - '0', Integer.MAX_VALUE);
      }
      if (at == start) {
        throw at == file.length
            ? FormatErrors.truncated("PNM")
            : FormatErrors.damaged("PNM", "it has something else where a number is due");
      }
      return (int) value;
    }

    int next() {
      return next(Integer.MAX_VALUE);
    }
  }

  private final byte[] file;
  private final int start;
  private final int maximum;

  private PnmFile(Header header, byte[] file, int start, int maximum) {
    super(header);
    this.file = file;
    this.start = start;
    this.maximum = maximum;
  }

  public static PnmFile open(byte[] file) {
    Numbers numbers = new Numbers(file, 2);
    int width = numbers.next();
    int height = numbers.next();
    int maximum = isBitmap(file) ? 1 : numbers.next();
    if (maximum < 1 || maximum > 0xffff) {
      throw FormatErrors.damaged("PNM", "its maximum is " + maximum);
    }
    int channels = file[1] == '3' || file[1] == '6' ? 3 : 1;
    int bits = isBitmap(file) ? 1 : maximum > 0xff ? 16 : 8;
    return new PnmFile(
        Header.plain("pnm", width, height, channels, bits), file, numbers.at + 1, maximum);
  }

  @Override
  protected Image decodeStored() {
    return decode(this::scaled);
  }

  @Override
  protected Image decodeIndices() {
    return decode(sample -> Math.min(sample, maximum));
  }

  private Image decode(IntUnaryOperator level) {
    Shape shape = header.keptShape();
    boolean isText = file[1] < '4';
    int bits = header.stored().bits();
    long lineBytes = isText ? shape.lineSamples() : (shape.lineSamples() * (long) bits + 7) / 8;
    if (file.length - start < lineBytes * shape.height()) {
      throw FormatErrors.truncated("PNM");
    }
    Image image = Image.zeros(shape);
    Numbers text = new Numbers(file, start);
    int[] stored = new int[shape.lineSamples()];
    int[] line = new int[stored.length];
    for (int y = 0; y < shape.height(); y++) {
      if (isText) {
        Arrays.setAll(stored, i -> isBitmap(file) ? text.next(1) : text.next());
      } else {
        PackedBits.read(file, start + (int) (y * lineBytes), bits, stored);
      }
      Arrays.setAll(
          line, i -> level.applyAsInt(stored[shape.channels() == 3 ? i + 2 - 2 * (i % 3) : i]));
      Samples.write(line, image, y);
    }
    return image;
  }

  /** 16-bit samples keep their values, which may be measurements, until 8 bits are asked for. */
  private int scaled(int sample) {
    int level = Math.min(sample, maximum);
    if (isBitmap(file)) {
      return level == 0 ? 255 : 0;
    }
    return maximum > 0xff ? level : level * 255 / maximum;
  }

  @Override
  protected int toEightBits(int sample) {
    return sample * 256 / (maximum + 1);
  }

  private static boolean isBitmap(byte[] file) {
    return file[1] == '1' || file[1] == '4';
  }
}
