package io.ocellus.image;

/** OpenCV's BGR2GRAY. */
public final class Luma {
  private Luma() {}

  public static int of(int blue, int green, int red) {
    return (3735 * blue + 19235 * green + 9798 * red + 16384) >> 15;
  }

  /** Takes three or four channels of u8, and ignores alpha. */
  public static Image of(Image color) {
    Shape shape = color.shape();
    Image gray = Image.zeros(new Shape(shape.width(), shape.height(), 1, Depth.U8));
    byte[] in = color.data();
    byte[] out = gray.data();
    for (int i = 0, at = 0; i < out.length; i++, at += shape.channels()) {
      out[i] = (byte) of(in[at] & 0xff, in[at + 1] & 0xff, in[at + 2] & 0xff);
    }
    return gray;
  }
}
