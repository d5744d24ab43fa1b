package io.ocellus.codec;

import com.sun.jna.Memory;
import com.sun.jna.NativeLong;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;

/**
 * Pixels beside the heap, for one call of a C library. They are copied one way, where JNA would
 * copy an array both in and out.
 */
public final class NativeBytes implements AutoCloseable {
  private static final long HUGE_PAGE = 2 << 20;
  private static final int USE_HUGE_PAGES = 14;
  private static final boolean CAN_ADVISE =
      Platform.isLinux() && SystemLibrary.link(NativeBytes.class, "c", 6);

  private final Memory memory;

  /** They are not cleared. */
  public NativeBytes(int count) {
    this.memory = new Memory(count);
    // Large blocks come fresh from the system, and a fault for each 4 kB costs half of a decode.
    long skipped = -Pointer.nativeValue(memory) & (HUGE_PAGE - 1);
    long whole = (count - skipped) & -HUGE_PAGE;
    if (CAN_ADVISE && whole > 0) {
      madvise(memory.share(skipped), new NativeLong(whole), USE_HUGE_PAGES);
    }
  }

  public static NativeBytes copyOf(byte[] bytes) {
    NativeBytes copy = new NativeBytes(bytes.length);
    copy.memory.write(0, bytes, 0, bytes.length);
    return copy;
  }

  /** It must not be used once this is closed. */
  public ByteBuffer buffer() {
    return memory.getByteBuffer(0, memory.size());
  }

  public byte[] toArray() {
    return memory.getByteArray(0, (int) memory.size());
  }

  @Override
  public void close() {
    memory.close();
  }

  private static native int madvise(Pointer start, NativeLong length, int advice);
}
