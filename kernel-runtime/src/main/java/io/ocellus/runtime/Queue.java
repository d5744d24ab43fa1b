package io.ocellus.runtime;

import static io.ocellus.runtime.OpenClException.check;
import static io.ocellus.runtime.OpenClException.created;

import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_mem;

/**
 * An in-order command queue whose events can be timed. No method but {@link #finish} waits for the
 * device.
 */
public final class Queue implements AutoCloseable {
  private static final Method WRITE = nativeTransfer("clEnqueueWriteBuffer");
  private static final Method READ = nativeTransfer("clEnqueueReadBuffer");

  private final cl_command_queue handle;

  @SuppressWarnings("deprecation") // Its replacement needs OpenCL 2.0.
  Queue(Context context) {
    this.handle =
        created(
            Handle.QUEUE,
            "clCreateCommandQueue",
            code ->
                CL.clCreateCommandQueue(
                    context.handle(), context.device().id(), CL.CL_QUEUE_PROFILING_ENABLE, code));
  }

  /** Copies to the device. The caller closes the event, and keeps both buffers until it ends. */
  public Event upload(
      PinnedBuffer from, long fromOffset, DeviceBuffer to, long toOffset, long bytes) {
    return upload(part(from, fromOffset, bytes), to, toOffset);
  }

  /** Likewise, all of any direct buffer. */
  public Event upload(ByteBuffer from, DeviceBuffer to, long toOffset) {
    Faults.at(Faults.Call.WRITE);
    return transfer(WRITE, to, toOffset, from);
  }

  /** Copies from the device. The caller closes the event, and keeps both buffers until it ends. */
  public Event download(
      DeviceBuffer from, long fromOffset, PinnedBuffer to, long toOffset, long bytes) {
    return download(from, fromOffset, part(to, toOffset, bytes));
  }

  /** Likewise, to all of any direct buffer. */
  public Event download(DeviceBuffer from, long fromOffset, ByteBuffer to) {
    Faults.at(Faults.Call.READ);
    return transfer(READ, from, fromOffset, to);
  }

  /**
   * Copies within the device. The caller closes the event, and keeps both buffers until it ends.
   */
  public Event copy(
      DeviceBuffer from, long fromOffset, DeviceBuffer to, long toOffset, long bytes) {
    Faults.at(Faults.Call.WRITE);
    cl_event event = new cl_event();
    check(
        "clEnqueueCopyBuffer",
        CL.clEnqueueCopyBuffer(
            handle, from.handle(), to.handle(), fromOffset, toOffset, bytes, 0, null, event));
    return new Event(event, this);
  }

  /** Starts what has been enqueued. */
  public void flush() {
    Faults.at(Faults.Call.FLUSH);
    check("clFlush", CL.clFlush(handle));
  }

  /** Waits for every command. Drivers spin here, so hot paths wait on an event instead. */
  public void finish() {
    check("clFinish", CL.clFinish(handle));
  }

  @Override
  public void close() {
    Handle.QUEUE.released(CL.clReleaseCommandQueue(handle));
  }

  cl_command_queue handle() {
    return handle;
  }

  private static ByteBuffer part(PinnedBuffer pinned, long offset, long bytes) {
    return pinned.memory().slice(Math.toIntExact(offset), Math.toIntExact(bytes));
  }

  private Event transfer(Method method, DeviceBuffer device, long deviceOffset, ByteBuffer host) {
    Pointer pointer = Pointer.to(host);
    long bytes = host.capacity();
    cl_event event = new cl_event();
    Object code;
    try {
      code =
          method.invoke(
              null, handle, device.handle(), false, deviceOffset, bytes, pointer, 0, null, event);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("JOCL's " + method.getName() + " failed", e);
    }
    check(method.getName().replace("Native", ""), (Integer) code);
    return new Event(event, this);
  }

  /**
   * JOCL's public non-blocking transfers each start a thread that spins in clWaitForEvents, only to
   * keep the host memory reachable. Pinned buffers need no such help.
   */
  private static Method nativeTransfer(String call) {
    try {
      Method method =
          CL.class.getDeclaredMethod(
              call + "Native",
              cl_command_queue.class,
              cl_mem.class,
              boolean.class,
              long.class,
              long.class,
              Pointer.class,
              int.class,
              cl_event[].class,
              cl_event.class);
      method.setAccessible(true);
      return method;
    } catch (NoSuchMethodException e) {
      throw new LinkageError(
          "Ocellus needs JOCL 2.0.6, but another version is on the class path", e);
    }
  }
}
