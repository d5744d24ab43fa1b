package io.ocellus.codec.jpeg;

import com.sun.jna.NativeLong;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.NativeLongByReference;
import com.sun.jna.ptr.PointerByReference;
import io.ocellus.codec.NativeBytes;
import io.ocellus.codec.SystemLibrary;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The system's libturbojpeg, version 2 or later. */
final class TurboJpeg {
  static final boolean INSTALLED = SystemLibrary.link(TurboJpeg.class, "turbojpeg", 0);

  private static final int PIXELS_BGR = 1;
  private static final int PIXELS_GRAY = 6;
  private static final int LIMIT_SCANS = 1 << 15;
  private static final int ACCURATE_DCT = 1 << 12;
  private static final int SAMPLING_420 = 2;
  private static final int SAMPLING_GRAY = 3;
  private static final int ONLY_A_WARNING = 0;

  private TurboJpeg() {}

  /**
   * Decodes to gray or BGR, from the start of a buffer. Returns false if the library refuses the
   * file, as it does some sound ones. The judge throws unless a warning is harmless.
   */
  static boolean decode(
      byte[] file, Shape shape, ByteBuffer pixels, int stride, Consumer<String> judge) {
    return attempt(
        file,
        shape,
        pixels,
        stride,
        warning ->
            attempt(
                HeaderRepair.repairedCopy(file),
                shape,
                pixels,
                stride,
                left -> {
                  judge.accept(left);
                  return true;
                }));
  }

  /** Encodes gray or BGR. */
  static byte[] encode(Image image, int quality) {
    Shape shape = image.shape();
    boolean isGray = shape.channels() == 1;
    Pointer handle = tjInitCompress();
    if (handle == null) {
      throw new OutOfMemoryError("libturbojpeg could not make an encoder");
    }
    PointerByReference file = new PointerByReference();
    NativeLongByReference length = new NativeLongByReference();
    try (NativeBytes pixels = NativeBytes.copyOf(image.data())) {
      if (tjCompress2(
              handle,
              pixels.buffer(),
              shape.width(),
              shape.rowBytes(),
              shape.height(),
              isGray ? PIXELS_GRAY : PIXELS_BGR,
              file,
              length,
              isGray ? SAMPLING_GRAY : SAMPLING_420,
              quality,
              ACCURATE_DCT)
          != 0) {
        // The shape has been checked, so nothing else can be wanting.
        throw new OutOfMemoryError("libturbojpeg could not encode: " + tjGetErrorStr2(handle));
      }
      return file.getValue().getByteArray(0, Math.toIntExact(length.getValue().longValue()));
    } finally {
      tjFree(file.getValue());
      tjDestroy(handle);
    }
  }

  private static boolean attempt(
      byte[] file, Shape shape, ByteBuffer pixels, int stride, Predicate<String> onWarning) {
    // A handle remembers tables, which would let one file's pixels depend on the file before.
    Pointer handle = tjInitDecompress();
    if (handle == null) {
      throw new OutOfMemoryError("libturbojpeg could not make a decoder");
    }
    try {
      int format = shape.channels() == 1 ? PIXELS_GRAY : PIXELS_BGR;
      NativeLong length = new NativeLong(file.length);
      if (tjDecompress2(
              handle,
              file,
              length,
              pixels,
              shape.width(),
              stride,
              shape.height(),
              format,
              LIMIT_SCANS)
          == 0) {
        return true;
      }
      return tjGetErrorCode(handle) == ONLY_A_WARNING && onWarning.test(tjGetErrorStr2(handle));
    } finally {
      tjDestroy(handle);
    }
  }

  private static native Pointer tjInitDecompress();

  private static native int tjDecompress2(
      Pointer handle,
      byte[] file,
      NativeLong length,
      ByteBuffer pixels,
      int width,
      int stride,
      int height,
      int format,
      int flags);

  private static native int tjGetErrorCode(Pointer handle);

  private static native String tjGetErrorStr2(Pointer handle);

  private static native int tjDestroy(Pointer handle);

  private static native Pointer tjInitCompress();

  private static native int tjCompress2(
      Pointer handle,
      ByteBuffer pixels,
      int width,
      int stride,
      int height,
      int format,
      PointerByReference file,
      NativeLongByReference length,
      int sampling,
      int quality,
      int flags);

  private static native void tjFree(Pointer file);
}
