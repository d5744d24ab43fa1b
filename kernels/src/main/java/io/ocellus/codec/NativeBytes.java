package io.ocellus.codec;

import com.sun.jna.Memory;
import com.sun.jna.NativeLong;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.lang.ref.WeakReference;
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

  private static final int LARGEST_SPARE = 16 << 20;

  /**
   * The thread's last block, until the next garbage collection. If it were freed together with a
   * decoder's own memory, malloc would give both back to the system after each picture.
   */
  private static final ThreadLocal<WeakReference<Memory>> SPARE = new ThreadLocal<>();

  private final Memory memory;
  private final int count;

  /** They are not cleared. */
  public NativeBytes(int count) {
    this.memory = take(count);
    this.count = count;
  }

  public static NativeBytes copyOf(byte[] bytes) {
    NativeBytes copy = new NativeBytes(bytes.length);
    copy.memory.write(0, bytes, 0, bytes.length);
    return copy;
  }

  /** It must not be used once this is closed. */
  public ByteBuffer buffer() {
    return memory.getByteBuffer(0, count);
  }

  public byte[] toArray() {
    return memory.getByteArray(0, count);
  }

  @Override
  public void close() {
    if (memory.size() > LARGEST_SPARE) {
      memory.close();
    } else {
      SPARE.set(new WeakReference<>(memory));
    }
  }

  private static Memory take(int count) {
    WeakReference<Memory> reference = SPARE.get();
    Memory spare = reference == null ? null : reference.get();
    SPARE.remove();
    if (spare != null && spare.size() >= count) {
      return spare;
    }
    if (spare != null) {
      spare.close();
    }
    return allocate(count);
  }

  /**
   * Large blocks come fresh from the system, and a fault for each 4 kB slows a decode by a third.
   */
  private static Memory allocate(int count) {
    Memory memory = new Memory(count);
    long skipped = -Pointer.nativeValue(memory) & (HUGE_PAGE - 1);
    long whole = (count - skipped) & -HUGE_PAGE;
    if (CAN_ADVISE && whole > 0) {
      madvise(memory.share(skipped), new NativeLong(whole), USE_HUGE_PAGES);
    }
    return memory;
  }

  private static native int madvise(Pointer start, NativeLong length, int advice);
}
