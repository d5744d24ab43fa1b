package io.ocellus.image;

/**
 * Pixels on the heap: dense rows, channels interleaved in BGR(A) order, little-endian samples.
 *
 * <p>In a mask ({@link Depth#BIT}) pixel x is bit {@code x % 8} of byte {@code x / 8}, and each row
 * is filled with zero bits to a whole number of longs.
 */
public record Image(Shape shape, byte[] data) implements Shaped {
  public Image {
    if (data.length != shape.bytes()) {
      throw new ImageException(
          "a %dx%d image with %d channels of %s must have %d bytes of data, but has %d"
              .formatted(
                  shape.width(),
                  shape.height(),
                  shape.channels(),
                  shape.depth().word(),
                  shape.bytes(),
                  data.length));
    }
  }

  public static Image zeros(Shape shape) {
    shape.requireRoom();
    return new Image(shape, new byte[shape.bytes()]);
  }

  /** Copies as much as fits into an image of the same kind, with its corner at a point of that. */
  public void copyInto(Image canvas, int left, int top) {
    Shape whole = canvas.shape;
    int bytes = Math.min(shape.width(), whole.width() - left) * shape.pixelBytes();
    for (int y = 0; y < Math.min(shape.height(), whole.height() - top); y++) {
      System.arraycopy(
          data,
          y * shape.rowBytes(),
          canvas.data,
          (top + y) * whole.rowBytes() + left * shape.pixelBytes(),
          bytes);
    }
  }
}
