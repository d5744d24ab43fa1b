package io.ocellus.codec.png;

import io.ocellus.image.Image;
import io.ocellus.image.IntPixels;
import io.ocellus.image.Luma;
import io.ocellus.image.Samples;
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
    int end = step + lines.lineBytes() - 1;
    // All start with a pixel of zeros.
    byte[] filtered = new byte[end + IntPixels.ROOM];
    byte[] above = new byte[filtered.length];
    byte[] here = new byte[filtered.length];
    int[] pixels = new int[shape.width()];
    for (int y = 0; y < lines.height(); y++) {
      System.arraycopy(stream, y * lines.lineBytes() + 1, filtered, step, end - step);
      if (!unfilter(stream[y * lines.lineBytes()], filtered, above, here, step)) {
        return null;
      }
      convert(here, step, pixels, image, y);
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

  private static boolean unfilter(int type, byte[] filtered, byte[] above, byte[] here, int step) {
    int end = here.length - IntPixels.ROOM;
    if (type == 0) {
      System.arraycopy(filtered, 0, here, 0, end);
    } else if (type == 1) {
      Unfilter.addLeft(filtered, here, step, end);
    } else if (type == 2) {
      Unfilter.addUpper(filtered, above, here, end);
    } else if (type == 3) {
      Unfilter.addMean(filtered, above, here, step, end);
    } else if (type == 4) {
      Unfilter.addPaeth(filtered, above, here, step, end);
    }
    return type >= 0 && type <= 4;
  }

  private static void convert(byte[] line, int samples, int[] pixels, Image image, int y) {
    int channels = image.shape().channels();
    if (channels == 1) {
      IntPixels.gather(line, samples, samples, pixels);
      if (samples > 2) {
        Luma.weigh(pixels, 16, 0);
      }
      Samples.write(pixels, image, y);
      return;
    }
    byte[] out = image.data();
    int next = samples > 2 ? 1 : 0;
    for (int from = samples, to = y * image.shape().rowBytes();
        from < line.length - IntPixels.ROOM;
        from += samples, to += channels) {
      out[to] = line[from + 2 * next];
      out[to + 1] = line[from + next];
      out[to + 2] = line[from];
      if (channels == 4) {
        out[to + 3] = samples % 2 == 0 ? line[from + samples - 1] : -1;
      }
    }
  }
}
