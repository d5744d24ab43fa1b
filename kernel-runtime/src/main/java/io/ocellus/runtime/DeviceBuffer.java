package io.ocellus.runtime;

import static io.ocellus.runtime.OpenClException.created;

import com.sun.jna.Function;
import java.lang.reflect.Field;
import org.jocl.CL;
import org.jocl.NativePointerObject;
import org.jocl.cl_mem;

/** Memory on the device. */
public final class DeviceBuffer implements Block {
  private static final String IMPORT = "clCreateBufferWithProperties";
  private static final long OPAQUE_FD = 0x2060;

  private final Context context;
  private final cl_mem handle;
  private final long bytes;

  DeviceBuffer(Context context, long flags, long bytes) {
    // OpenCL refuses an empty buffer.
    long size = Math.max(bytes, 1);
    Faults.at(Faults.Call.ALLOCATE);
    this.handle =
        created(
            Handle.BUFFER,
            "clCreateBuffer",
            code -> CL.clCreateBuffer(context.handle(), flags, size, null, code));
    this.context = context;
    this.bytes = bytes;
  }

  /**
   * Memory on the card that another process has exported. If this succeeds, the driver owns the
   * descriptor.
   */
  DeviceBuffer(Context context, Descriptor exported, long bytes) {
    this.handle = created(Handle.BUFFER, IMPORT, code -> imported(context, exported, bytes, code));
    this.context = context;
    this.bytes = bytes;
    exported.disown();
  }

  public Context context() {
    return context;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public void close() {
    Handle.BUFFER.released(CL.clReleaseMemObject(handle));
  }

  cl_mem handle() {
    return handle;
  }

  /** JOCL lacks this call, and has no way to wrap its result. */
  private static cl_mem imported(Context context, Descriptor exported, long bytes, int[] code) {
    long[] properties = {OPAQUE_FD, exported.number(), 0};
    Object[] arguments = {
      context.handle().getNativePointer(), properties, CL.CL_MEM_READ_WRITE, bytes, null, code
    };
    cl_mem memory = new cl_mem();
    try {
      Field pointer = NativePointerObject.class.getDeclaredField("nativePointer");
      pointer.setAccessible(true);
      pointer.setLong(memory, Function.getFunction("libOpenCL.so.1", IMPORT).invokeLong(arguments));
    } catch (ReflectiveOperationException | UnsatisfiedLinkError e) {
      code[0] = CL.CL_INVALID_OPERATION;
    }
    return memory;
  }
}
