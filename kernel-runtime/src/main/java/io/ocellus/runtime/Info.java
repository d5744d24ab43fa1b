package io.ocellus.runtime;

import static io.ocellus.runtime.OpenClException.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import org.jocl.Pointer;
import org.jspecify.annotations.Nullable;

/** One property of one OpenCL object, read through its {@code clGet...Info} call. */
@FunctionalInterface
interface Info {
  int read(long size, @Nullable Pointer value, long @Nullable [] sizeReturned);

  static byte[] bytes(String call, Info info) {
    long[] size = new long[1];
    check(call, info.read(0, null, size));
    byte[] value = new byte[(int) size[0]];
    if (value.length > 0) {
      check(call, info.read(value.length, Pointer.to(value), null));
    }
    return value;
  }

  static String text(String call, Info info) {
    // Trimming also drops the terminating NUL.
    return new String(bytes(call, info), UTF_8).trim();
  }

  static int int32(String call, Info info) {
    int[] value = new int[1];
    check(call, info.read(Integer.BYTES, Pointer.to(value), null));
    return value[0];
  }

  static long int64(String call, Info info) {
    long[] value = new long[1];
    check(call, info.read(Long.BYTES, Pointer.to(value), null));
    return value[0];
  }
}
