package io.ocellus.codec.png;

import com.sun.jna.NativeLong;
import com.sun.jna.Pointer;
import io.ocellus.codec.SystemLibrary;
import org.jspecify.annotations.Nullable;

/** The system's libdeflate, which inflates two to three times as fast as zlib. */
final class LibDeflate {
  static final boolean INSTALLED = SystemLibrary.link(LibDeflate.class, "deflate", 0);

  private LibDeflate() {}

  /** Says whether the zlib stream is sound and fills the output exactly. */
  static boolean inflate(byte[] stream, byte[] out) {
    Pointer handle = libdeflate_alloc_decompressor();
    if (handle == null) {
      throw new OutOfMemoryError("libdeflate could not make a decoder");
    }
    try {
      return libdeflate_zlib_decompress(
              handle, stream, new NativeLong(stream.length), out, new NativeLong(out.length), null)
          == 0;
    } finally {
      libdeflate_free_decompressor(handle);
    }
  }

  private static native @Nullable Pointer libdeflate_alloc_decompressor();

  private static native int libdeflate_zlib_decompress(
      Pointer handle,
      byte[] stream,
      NativeLong length,
      byte[] out,
      NativeLong room,
      @Nullable Pointer made);

  private static native void libdeflate_free_decompressor(Pointer handle);
}
