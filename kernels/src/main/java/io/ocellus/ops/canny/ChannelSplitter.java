package io.ocellus.ops.canny;

import io.ocellus.image.Bytes;
import io.ocellus.image.Image;
import io.ocellus.image.IntPixels;
import io.ocellus.image.Latin1;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;

/** Widens the lines of an image of u8 into an array of chars for each channel. */
final class ChannelSplitter {
  private final Image image;
  private final Latin1 latin1 = new Latin1();
  private final byte[] line;
  private final int[] even;
  private final int[] odd;

  /** One channel. It is written as ints of two samples, which the JIT vectorises. */
  private final byte[] pairs;

  private final CharBuffer samples;

  ChannelSplitter(Image image) {
    this.image = image;
    this.even = new int[image.shape().channels() == 1 ? 0 : (image.shape().width() + 1) / 2];
    this.odd = new int[even.length];
    this.line = new byte[2 * even.length * image.shape().channels() + IntPixels.ROOM];
    this.pairs = new byte[Integer.BYTES * even.length];
    this.samples = ByteBuffer.wrap(pairs).order(ByteOrder.LITTLE_ENDIAN).asCharBuffer();
  }

  void read(int y, char[][] channels, int to) {
    int bytes = image.shape().rowBytes();
    if (channels.length == 1) {
      latin1.widen(image.data(), y * bytes, channels[0], to, bytes);
      return;
    }
    System.arraycopy(image.data(), y * bytes, line, 0, bytes);
    IntPixels.gather(line, 0, 2 * channels.length, even);
    IntPixels.gather(line, channels.length, 2 * channels.length, odd);
    for (int c = 0; c < channels.length; c++) {
      pair(even, odd, Byte.SIZE * c, pairs);
      samples.get(0, channels[c], to, image.shape().width());
    }
  }

  private static void pair(int[] even, int[] odd, int shift, byte[] pairs) {
    for (int i = 0; i < even.length; i++) {
      Bytes.putInt(
          pairs, Integer.BYTES * i, (even[i] >> shift & 0xff) | (odd[i] >> shift & 0xff) << 16);
    }
  }
}
