package io.ocellus.codec.jpeg;

import io.ocellus.codec.JdkWriter;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.nio.ByteBuffer;
import javax.imageio.plugins.jpeg.JPEGHuffmanTable;
import javax.imageio.plugins.jpeg.JPEGImageWriteParam;
import javax.imageio.plugins.jpeg.JPEGQTable;

/** Writes gray or BGR on the host, to the bytes of {@code cv2.imencode}. */
public final class JpegWriter {
  private JpegWriter() {}

  public static byte[] write(Image image, int quality) {
    return TurboJpeg.INSTALLED ? TurboJpeg.encode(image, quality) : withJdk(image, quality);
  }

  /** The JDK has libjpeg's arithmetic, but scales tables and writes headers in its own way. */
  static byte[] withJdk(Image image, int quality) {
    Shape shape = image.shape();
    BufferedImage picture =
        new BufferedImage(
            shape.width(),
            shape.height(),
            shape.channels() == 1 ? BufferedImage.TYPE_BYTE_GRAY : BufferedImage.TYPE_3BYTE_BGR);
    System.arraycopy(
        image.data(),
        0,
        ((DataBufferByte) picture.getRaster().getDataBuffer()).getData(),
        0,
        shape.bytes());
    JPEGImageWriteParam parameters = new JPEGImageWriteParam(null);
    parameters.setEncodeTables(
        new JPEGQTable[] {
          new JPEGQTable(StandardTables.steps(0, quality)),
          new JPEGQTable(StandardTables.steps(1, quality))
        },
        StandardTables.DC.toArray(JPEGHuffmanTable[]::new),
        StandardTables.AC.toArray(JPEGHuffmanTable[]::new));
    return new JpegFrame(shape.channels(), quality)
        .around(scanOf(JdkWriter.write("jpeg", picture, writer -> parameters)), shape);
  }

  private static ByteBuffer scanOf(byte[] file) {
    Segments segments = new Segments(file);
    int marker;
    do {
      marker = segments.next();
    } while (marker != Segments.START_OF_SCAN);
    return ByteBuffer.wrap(file, segments.end(), file.length - 2 - segments.end());
  }
}
