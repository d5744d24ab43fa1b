package io.ocellus.runtime;

import java.util.Locale;
import java.util.function.Predicate;
import org.jocl.CL;

/** Makes OpenCL calls seem to fail, so that recovery can be tested without harming a device. */
public final class Faults {
  /** The kinds of call, each with the code that a driver gives when it fails. */
  public enum Call {
    CONTEXT(CL.CL_DEVICE_NOT_AVAILABLE),
    /** Getting a queue for a new lane. */
    QUEUE(CL.CL_OUT_OF_HOST_MEMORY),
    ALLOCATE(CL.CL_MEM_OBJECT_ALLOCATION_FAILURE),
    MAP(CL.CL_MAP_FAILURE),
    BUILD(CL.CL_BUILD_PROGRAM_FAILURE),
    /** NVIDIA's driver allocates at a buffer's first use. */
    WRITE(CL.CL_MEM_OBJECT_ALLOCATION_FAILURE),
    ENQUEUE(CL.CL_OUT_OF_RESOURCES),
    READ(CL.CL_OUT_OF_RESOURCES),
    FLUSH(CL.CL_OUT_OF_RESOURCES),
    WAIT(CL.CL_INVALID_COMMAND_QUEUE);

    private final int code;

    Call(int code) {
      this.code = code;
    }
  }

  private static volatile Predicate<Call> fails = call -> false;

  private Faults() {}

  public static void inject(Predicate<Call> which) {
    fails = which;
  }

  public static void stop() {
    fails = call -> false;
  }

  static void at(Call call) {
    if (fails.test(call)) {
      throw new OpenClException(
          call.name().toLowerCase(Locale.ROOT), call.code, "an injected fault");
    }
  }
}
