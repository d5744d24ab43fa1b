package io.ocellus.codec.png;

import io.ocellus.image.Bytes;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Masks;
import io.ocellus.image.Shape;
import java.nio.ByteBuffer;
import java.util.zip.Adler32;

/** Writes PNG files. The bytes depend on the pixels alone, not on the form in which they come. */
public final class PngWriter {
  private static final byte NO_FILTER = 0;
  private static final byte PAETH_FILTER = 4;

  /** Rows are deflated in strips that stay in the cache, so that runs go on from row to row. */
  private static final int STRIP_BYTES = 1 << 13;

  private PngWriter() {}

  /** One bit a pixel, from a mask. */
  public static byte[] oneBit(Image mask) {
    int stride = mask.shape().rowBytes();
    Filter reverseBits =
        (y, strip, at) -> {
          for (int i = 0; i < stride; i += Long.BYTES) {
            long word = Bytes.getLong(mask.data(), y * stride + i);
            Bytes.putLong(strip, at + i, Long.reverseBytes(Long.reverse(word)));
          }
        };
    return write(mask.shape(), 1, NO_FILTER, reverseBits);
  }

  /** Gray, BGR or BGRA at 8 bits, or at 16 for u16. A mask gives 0 and 255. */
  public static byte[] fullDepth(Image image) {
    Shape shape = image.shape();
    if (shape.depth() == Depth.BIT) {
      return wrap(shape, 8, MaskRuns.deflate(image));
    }
    if (Masks.fitsMask(image)) {
      Image mask = Image.zeros(shape.withDepth(Depth.BIT));
      Masks.pack(image, mask);
      return fullDepth(mask);
    }
    return write(shape, shape.depth().bits(), PAETH_FILTER, new PaethFilter(image)::apply);
  }

  /** Writes a row's bytes, and may spill up to seven more. Rows are asked for in order. */
  private interface Filter {
    void apply(int y, byte[] strip, int at);
  }

  private static byte[] write(Shape shape, int bits, byte filterType, Filter filter) {
    int lineBytes = 1 + (int) (((long) shape.width() * shape.channels() * bits + 7) / 8);
    int linesPerStrip = Math.min(shape.height(), Math.max(1, STRIP_BYTES / lineBytes));
    byte[] strip = new byte[linesPerStrip * lineBytes + Long.BYTES];
    RunDeflater deflater = new RunDeflater();
    Adler32 checksum = new Adler32();
    for (int y = 0; y < shape.height(); ) {
      int at = 0;
      for (int line = 0; line < linesPerStrip && y < shape.height(); line++, y++, at += lineBytes) {
        strip[at] = filterType;
        filter.apply(y, strip, at + 1);
      }
      deflater.add(strip, at);
      checksum.update(strip, 0, at);
    }
    return wrap(shape, bits, deflater.finish((int) checksum.getValue()));
  }

  private static byte[] wrap(Shape shape, int bits, ByteBuffer stream) {
    int colorType =
        (shape.channels() > 1 ? PngFile.USES_COLOR : 0)
            | (shape.channels() > 3 ? PngFile.USES_ALPHA : 0);
    ByteBuffer header = ByteBuffer.allocate(13);
    header
        .putInt(shape.width())
        .putInt(shape.height())
        .put((byte) bits)
        .put((byte) colorType)
        .rewind();
    ByteBuffer file =
        ByteBuffer.allocate(Long.BYTES + 3 * Chunks.FRAME_BYTES + header.limit() + stream.limit());
    file.putLong(Chunks.SIGNATURE);
    Chunks.write(file, "IHDR", header);
    Chunks.write(file, "IDAT", stream);
    Chunks.write(file, "IEND", ByteBuffer.allocate(0));
    return file.array();
  }
}
