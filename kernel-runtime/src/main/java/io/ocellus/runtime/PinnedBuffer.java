package io.ocellus.runtime;

import static io.ocellus.runtime.OpenClException.created;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jocl.CL;

/** Page-locked host memory, which a GPU copies about six times as fast as ordinary memory. */
public final class PinnedBuffer implements Block {
  private final Queue mapping;
  private final DeviceBuffer backing;
  private final ByteBuffer memory;

  PinnedBuffer(Context context, Queue mapping, long bytes) {
    this.mapping = mapping;
    this.backing =
        new DeviceBuffer(context, CL.CL_MEM_READ_WRITE | CL.CL_MEM_ALLOC_HOST_PTR, bytes);
    long access = CL.CL_MAP_READ | CL.CL_MAP_WRITE;
    try {
      Faults.at(Faults.Call.MAP);
      this.memory =
          created(
                  "clEnqueueMapBuffer",
                  code ->
                      CL.clEnqueueMapBuffer(
                          mapping.handle(),
                          backing.handle(),
                          true,
                          access,
                          0,
                          bytes,
                          0,
                          null,
                          null,
                          code))
              .order(ByteOrder.LITTLE_ENDIAN);
    } catch (OpenClException e) {
      backing.close();
      throw e;
    }
  }

  /** The bytes, little-endian. Use absolute positions or slices, and none after closing. */
  public ByteBuffer memory() {
    return memory;
  }

  @Override
  public long bytes() {
    return backing.bytes();
  }

  @Override
  public void close() {
    // These fail only on a context that is lost.
    CL.clEnqueueUnmapMemObject(mapping.handle(), backing.handle(), memory, 0, null, null);
    CL.clFinish(mapping.handle());
    backing.close();
  }
}
