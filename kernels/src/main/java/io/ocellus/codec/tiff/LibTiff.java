package io.ocellus.codec.tiff;

import com.sun.jna.Callback;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import io.ocellus.codec.NativeInput;
import io.ocellus.codec.SystemLibrary;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Shape;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The system's libtiff, for the codecs and colour spaces that are too rare to have a reader here.
 */
final class LibTiff {
  static final boolean INSTALLED = SystemLibrary.link(LibTiff.class, "tiff", 6, 5);

  private static final int LONGEST_MESSAGE = 256;

  /** The warnings with which libtiff makes up pixels. */
  private static final Pattern LOSS =
      Pattern.compile(
          "(?i)premature|mismatch|corrupt|not enough|bad code|too short|expected size|smaller than");

  /** libtiff has one handler for the process, and calls it on the thread that reads. */
  private static final ThreadLocal<List<String>> COMPLAINTS =
      ThreadLocal.withInitial(ArrayList::new);

  /** The library's callbacks, in the order of its arguments. */
  interface Transfer extends Callback {
    long invoke(Pointer handle, Pointer bytes, long count);
  }

  interface Seek extends Callback {
    long invoke(Pointer handle, long offset, int whence);
  }

  interface Query extends Callback {
    long invoke(Pointer handle);
  }

  interface Complaint extends Callback {
    void invoke(Pointer module, Pointer format, Pointer arguments);
  }

  private static final Complaint ERROR =
      (module, format, arguments) -> note(text(format, arguments));
  private static final Complaint WARNING =
      (module, format, arguments) -> {
        String warning = text(format, arguments);
        if (LOSS.matcher(warning).find()) {
          note(warning);
        }
      };

  static {
    if (INSTALLED) {
      TIFFSetErrorHandler(ERROR);
      TIFFSetWarningHandler(WARNING);
    }
  }

  private LibTiff() {}

  /** Fills the array with the samples of a file's one strip, in this machine's byte order. */
  static void samples(byte[] file, byte[] out) {
    read(file, tiff -> TIFFReadEncodedStrip(tiff, 0, out, out.length) == out.length);
  }

  /**
   * The picture of the directory at an offset, or of the first for 0, as RGB. Given the file's own
   * orientation, it stays as it is stored.
   */
  static Image colors(byte[] file, long directory, int orientation, Shape shape) {
    Image rgba = Image.zeros(shape.withChannels(4));
    read(
        file,
        tiff -> {
          if (directory != 0 && TIFFSetSubDirectory(tiff, directory) == 0) {
            return false;
          }
          COMPLAINTS.get().clear();
          return TIFFReadRGBAImageOriented(
                  tiff, shape.width(), shape.height(), rgba.data(), orientation, 1)
              != 0;
        });
    Image rgb = Image.zeros(shape);
    for (int i = 0; i < rgb.data().length; i++) {
      rgb.data()[i] = rgba.data()[i / 3 * 4 + i % 3];
    }
    return rgb;
  }

  static void require(String kind) {
    if (!INSTALLED) {
      throw SystemLibrary.missing("a TIFF with " + kind, "libtiff", "libtiff6");
    }
  }

  private static void read(byte[] file, Predicate<Pointer> work) {
    NativeInput in = new NativeInput(file);
    Transfer read = (handle, bytes, count) -> in.read(bytes, count);
    Seek seek =
        (handle, offset, whence) ->
            in.seek(offset + (whence == 0 ? 0 : whence == 1 ? in.position() : in.length()));
    Query close = handle -> 0;
    Query size = handle -> in.length();
    List<String> complaints = COMPLAINTS.get();
    complaints.clear();
    // Neither mapped nor cut into shorter strips.
    Pointer tiff = TIFFClientOpen("TIFF", "rmc", null, read, read, seek, close, size, null, null);
    boolean isRead = false;
    try {
      if (tiff != null) {
        complaints.clear();
        isRead = work.test(tiff);
      }
    } finally {
      if (tiff != null) {
        TIFFClose(tiff);
      }
      Reference.reachabilityFence(List.of(read, seek, close, size));
    }
    if (!isRead || !complaints.isEmpty()) {
      throw new ImageException(
          "libtiff cannot decode the TIFF: "
              + (complaints.isEmpty() ? "it lacks some of its pixels" : complaints.get(0)));
    }
  }

  /** A damaged fax has one for each line. */
  private static void note(String complaint) {
    if (COMPLAINTS.get().isEmpty()) {
      COMPLAINTS.get().add(complaint);
    }
  }

  private static String text(Pointer format, Pointer arguments) {
    byte[] text = new byte[LONGEST_MESSAGE];
    NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
        .getFunction("vsnprintf")
        .invokeInt(new Object[] {text, (long) text.length, format, arguments});
    return Native.toString(text);
  }

  private static native Pointer TIFFSetErrorHandler(Complaint handler);

  private static native Pointer TIFFSetWarningHandler(Complaint handler);

  private static native @Nullable Pointer TIFFClientOpen(
      String name,
      String mode,
      @Nullable Pointer handle,
      Transfer read,
      Transfer write,
      Seek seek,
      Query close,
      Query size,
      @Nullable Pointer map,
      @Nullable Pointer unmap);

  private static native int TIFFSetSubDirectory(Pointer tiff, long offset);

  private static native long TIFFReadEncodedStrip(Pointer tiff, int strip, byte[] out, long bytes);

  private static native int TIFFReadRGBAImageOriented(
      Pointer tiff, int width, int height, byte[] out, int orientation, int stopsOnError);

  private static native void TIFFClose(Pointer tiff);
}
