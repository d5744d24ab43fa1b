package io.ocellus.codec.webp;

import com.sun.jna.NativeLong;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import io.ocellus.codec.FormatErrors;
import io.ocellus.codec.NativeBytes;
import io.ocellus.codec.SystemLibrary;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Luma;
import io.ocellus.image.Shape;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The system's libwebp. No decoder in Java gives its pixels for a lossy file. */
public final class LibWebp {
  static final boolean INSTALLED = SystemLibrary.link(LibWebp.class, "webp", 7);

  private LibWebp() {}

  /** Decodes a file, or a frame's chunks, to BGR or BGRA. */
  static Image decode(byte[] data, Shape shape) {
    shape.requireRoom();
    return decode(data, shape, pixels -> new Image(shape, pixels.toArray()));
  }

  /** The luma of those pixels, which never reach the heap. */
  static Image decodeGray(byte[] data, Shape shape) {
    shape.requireRoom();
    return decode(
        data, shape.withChannels(4), pixels -> Luma.ofBgra(pixels.buffer(), shape.withChannels(1)));
  }

  private static Image decode(byte[] data, Shape shape, Function<NativeBytes, Image> finish) {
    requireInstalled();
    NativeLong length = new NativeLong(data.length);
    if (!agreesOn(data, shape)) {
      throw FormatErrors.damaged("WebP", "its headers disagree");
    }
    NativeLong room = new NativeLong(shape.bytes());
    try (NativeBytes pixels = new NativeBytes(shape.bytes())) {
      Pointer decoded =
          shape.channels() == 4
              ? WebPDecodeBGRAInto(data, length, pixels.buffer(), room, shape.rowBytes())
              : WebPDecodeBGRInto(data, length, pixels.buffer(), room, shape.rowBytes());
      if (decoded == null) {
        throw FormatErrors.damaged("WebP", "libwebp cannot decode it");
      }
      return finish.apply(pixels);
    }
  }

  /** Whether the library takes the headers, and finds this size in them. */
  static boolean agreesOn(byte[] data, Shape shape) {
    int[] width = new int[1];
    int[] height = new int[1];
    return WebPGetInfo(data, new NativeLong(data.length), width, height) != 0
        && width[0] == shape.width()
        && height[0] == shape.height();
  }

  /** Lossy, of BGR or BGRA whose size the format can hold. */
  public static byte[] encode(Image image, int quality) {
    requireInstalled();
    Shape shape = image.shape();
    PointerByReference file = new PointerByReference();
    NativeLong length =
        shape.channels() == 4
            ? WebPEncodeBGRA(
                image.data(), shape.width(), shape.height(), shape.rowBytes(), quality, file)
            : WebPEncodeBGR(
                image.data(), shape.width(), shape.height(), shape.rowBytes(), quality, file);
    if (length.longValue() == 0) {
      throw new ImageException("libwebp cannot encode the image of " + shape.words());
    }
    try {
      return file.getValue().getByteArray(0, length.intValue());
    } finally {
      WebPFree(file.getValue());
    }
  }

  public static void requireInstalled() {
    if (!INSTALLED) {
      throw SystemLibrary.missing("WebP", "libwebp", "libwebp7");
    }
  }

  private static native NativeLong WebPEncodeBGR(
      byte[] pixels, int width, int height, int stride, float quality, PointerByReference file);

  private static native NativeLong WebPEncodeBGRA(
      byte[] pixels, int width, int height, int stride, float quality, PointerByReference file);

  private static native void WebPFree(Pointer memory);

  private static native int WebPGetInfo(byte[] data, NativeLong length, int[] width, int[] height);

  private static native @Nullable Pointer WebPDecodeBGRInto(
      byte[] data, NativeLong length, ByteBuffer pixels, NativeLong room, int stride);

  private static native @Nullable Pointer WebPDecodeBGRAInto(
      byte[] data, NativeLong length, ByteBuffer pixels, NativeLong room, int stride);
}
