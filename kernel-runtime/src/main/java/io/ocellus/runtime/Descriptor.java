package io.ocellus.runtime;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sun.jna.Function;
import com.sun.jna.LastErrorException;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/** A Linux file descriptor of memory that another process has shared. */
public final class Descriptor implements AutoCloseable {
  private static final short AF_UNIX = 1;
  private static final int STREAM_CLOSED_ON_EXEC = 0x80001;
  private static final int RECEIVED_CLOSED_ON_EXEC = 0x40000000;
  private static final int READ_AND_WRITE = 3;
  private static final int MAP_SHARED = 1;

  /** The sizes of 64-bit Linux's msghdr, iovec and cmsghdr. */
  private static final int MESSAGE_BYTES = 56;

  private static final int VECTOR_BYTES = 16;
  private static final int CONTROL_BYTES = 16;

  /** Shared memory in this process. Nothing may touch it once it is closed. */
  public static final class Mapping implements AutoCloseable {
    private final Pointer start;
    private final long bytes;

    private Mapping(Pointer start, long bytes) {
      this.start = start;
      this.bytes = bytes;
    }

    public ByteBuffer slice(long offset, int length) {
      return start.getByteBuffer(Objects.checkFromIndexSize(offset, length, bytes), length);
    }

    @Override
    public void close() {
      call("munmap", start, bytes);
    }
  }

  private int number;

  private Descriptor(int number) {
    this.number = number;
  }

  /** The one that is sent to whoever connects to the abstract Unix socket of this name. */
  public static Descriptor receive(String socketName) {
    byte[] address =
        ByteBuffer.allocate(Short.BYTES + 1 + socketName.length())
            .order(ByteOrder.nativeOrder())
            .putShort(AF_UNIX)
            .put((byte) 0)
            .put(socketName.getBytes(US_ASCII))
            .array();
    try (Descriptor socket = new Descriptor(call("socket", AF_UNIX, STREAM_CLOSED_ON_EXEC, 0));
        Memory message =
            new Memory(MESSAGE_BYTES + VECTOR_BYTES + CONTROL_BYTES + 2 * Long.BYTES)) {
      call("connect", socket.number, address, address.length);
      message.clear();
      Pointer vector = message.share(MESSAGE_BYTES);
      Pointer control = vector.share(VECTOR_BYTES);
      vector.setPointer(0, control.share(CONTROL_BYTES + Long.BYTES));
      vector.setLong(8, 1);
      message.setPointer(16, vector);
      message.setLong(24, 1);
      message.setPointer(32, control);
      message.setLong(40, CONTROL_BYTES + Long.BYTES);
      call("recvmsg", socket.number, message, RECEIVED_CLOSED_ON_EXEC);
      if (control.getLong(0) != CONTROL_BYTES + Integer.BYTES) {
        throw new IllegalStateException("no descriptor of shared memory was sent");
      }
      return new Descriptor(control.getInt(CONTROL_BYTES));
    }
  }

  public Mapping map(long bytes) {
    Object[] arguments = {null, bytes, READ_AND_WRITE, MAP_SHARED, number, 0L};
    Pointer start = function("mmap").invokePointer(arguments);
    if (Pointer.nativeValue(start) == -1) {
      throw new LastErrorException(Native.getLastError());
    }
    return new Mapping(start, bytes);
  }

  int number() {
    return number;
  }

  /** Another owner closes it. */
  void disown() {
    number = -1;
  }

  @Override
  public void close() {
    if (number >= 0) {
      call("close", number);
      disown();
    }
  }

  private static int call(String name, Object... arguments) {
    int result = function(name).invokeInt(arguments);
    if (result < 0) {
      throw new LastErrorException(Native.getLastError());
    }
    return result;
  }

  private static Function function(String name) {
    return Function.getFunction(Platform.C_LIBRARY_NAME, name);
  }
}
