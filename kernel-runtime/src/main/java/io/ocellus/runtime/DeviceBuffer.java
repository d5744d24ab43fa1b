package io.ocellus.runtime;

import static io.ocellus.runtime.OpenClException.created;

import org.jocl.CL;
import org.jocl.cl_mem;

/** Memory on the device. */
public final class DeviceBuffer implements Block {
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
    this.bytes = bytes;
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
}
