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

  /** A copy of a rectangle that lies inside. */
  public Image crop(int left, int top, int width, int height) {
    Image part = zeros(shape.withSize(width, height));
    copyInto(part, -left, -top);
    return part;
  }

  /**
   * Copies as much as fits into an image of the same kind, with its corner at a point that may lie
   * outside that.
   */
  public void copyInto(Image canvas, int left, int top) {
    Shape whole = canvas.shape;
    int first = Math.max(0, -left);
    int bytes = (Math.min(shape.width(), whole.width() - left) - first) * shape.pixelBytes();
    for (int y = Math.max(0, -top);
        bytes > 0 && y < Math.min(shape.height(), whole.height() - top);
        y++) {
      System.arraycopy(
          data,
          y * shape.rowBytes() + first * shape.pixelBytes(),
          canvas.data,
          (top + y) * whole.rowBytes() + (left + first) * shape.pixelBytes(),
          bytes);
    }
  }

  /** From RGB or RGBA to BGR or BGRA, or back, in place. */
  public void swapRedAndBlue() {
    int size = shape.depth().bits() / 8;
    int step = shape.pixelBytes();
    for (int y = 0, line = 0; y < shape.height(); y++, line += shape.rowBytes()) {
      for (int part = 0; part < size; part++) {
        swap(data, line + part, line + shape.rowBytes(), step, 2 * size);
      }
    }
  }

  private static void swap(byte[] data, int from, int to, int step, int apart) {
    for (int i = from; i < to; i += step) {
      byte first = data[i];
      data[i] = data[i + apart];
      data[i + apart] = first;
    }
  }
}
