package io.ocellus.codec.png;

import io.ocellus.image.Image;
import io.ocellus.image.Luma;
import io.ocellus.image.Shape;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the usual PNG, of 8-bit samples with no palette or transparent colour, faster than the
 * JDK.
 */
final class HostPng {
  private HostPng() {}

  /** Null for any other file, and for one that is not sound. */
  static @Nullable Image decode(Scanlines lines, Shape shape) {
    if (lines.bits() != 8 || lines.isIndexed() || lines.key()[0] >= 0) {
      return null;
    }
    byte[] deflated = new byte[lines.deflatedBytes()];
    byte[] stream = new byte[lines.bytes()];
    if (!lines.copyDeflated(ByteBuffer.wrap(deflated), 0) || !inflate(deflated, stream)) {
      return null;
    }
    Image image = Image.zeros(shape);
    int step = lines.pixelBytes();
    // Both start with a pixel of zeros.
    byte[] above = new byte[step + lines.lineBytes() - 1];
    byte[] here = new byte[above.length];
    for (int y = 0; y < lines.height(); y++) {
      System.arraycopy(stream, y * lines.lineBytes() + 1, here, step, here.length - step);
      if (!unfilter(stream[y * lines.lineBytes()], here, above, step)) {
        return null;
      }
      convert(here, step, image, y);
      byte[] done = here;
      here = above;
      above = done;
    }
    return image;
  }

  private static boolean inflate(byte[] deflated, byte[] stream) {
    return LibDeflate.INSTALLED
        ? LibDeflate.inflate(deflated, stream)
        : inflateWithZlib(deflated, stream);
  }

  static boolean inflateWithZlib(byte[] deflated, byte[] stream) {
    Inflater inflater = new Inflater();
    try {
      inflater.setInput(deflated);
      return inflater.inflate(stream) == stream.length && inflater.finished();
    } catch (DataFormatException e) {
      return false;
    } finally {
      inflater.end();
    }
  }

  private static boolean unfilter(int type, byte[] here, byte[] above, int step) {
    switch (type) {
      case 1, 3, 4 -> {
        for (int c = 0; c < step; c++) {
          if (type == 4) {
            addPaeth(here, above, step, c);
          } else {
            addLeft(here, above, step, c, type / 2);
          }
        }
      }
      case 2 -> {
        for (int i = 0; i < here.length; i++) {
          here[i] += above[i];
        }
      }
      default -> {
        return type == 0;
      }
    }
    return true;
  }

  /** Or, with a share of 1, the mean of the left and the upper sample. */
  private static void addLeft(byte[] here, byte[] above, int step, int channel, int share) {
    for (int i = step + channel, left = 0; i < here.length; i += step) {
      left = (here[i] + ((left + share * (above[i] & 0xff)) >> share)) & 0xff;
      here[i] = (byte) left;
    }
  }

  private static void addPaeth(byte[] here, byte[] above, int step, int channel) {
    for (int i = step + channel, left = 0, corner = 0; i < here.length; i += step) {
      int up = above[i] & 0xff;
      left = (here[i] + PaethFilter.predict(left, up, corner)) & 0xff;
      here[i] = (byte) left;
      corner = up;
    }
  }

  private static void convert(byte[] line, int samples, Image image, int y) {
    byte[] out = image.data();
    int channels = image.shape().channels();
    int next = samples > 2 ? 1 : 0;
    for (int from = samples, to = y * image.shape().rowBytes();
        from < line.length;
        from += samples, to += channels) {
      if (channels == 1) {
        out[to] =
            (byte)
                Luma.of(line[from + 2 * next] & 0xff, line[from + next] & 0xff, line[from] & 0xff);
      } else {
        out[to] = line[from + 2 * next];
        out[to + 1] = line[from + next];
        out[to + 2] = line[from];
        if (channels == 4) {
          out[to + 3] = samples % 2 == 0 ? line[from + samples - 1] : -1;
        }
      }
    }
  }
}
