package io.ocellus.runtime;

import static io.ocellus.runtime.OpenClException.check;
import static io.ocellus.runtime.OpenClException.created;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_program;

/**
 * A built program. Its context keeps it, and all lanes make their kernels from it.
 *
 * <p>OpenCL tells a kernel's parameters only for a program that it built from source. So the disk
 * cache holds a binary for each signature that has been checked against the source.
 */
final class Program {
  private static final String BASE_OPTIONS = "-cl-std=CL1.2 -cl-kernel-arg-info";

  private final cl_program handle;

  private Program(cl_program handle) {
    this.handle = handle;
  }

  static Program fromSource(Context context, ProgramSource source) {
    Faults.at(Faults.Call.BUILD);
    String[] text = {source.text()};
    return build(
        context,
        source,
        created(
            Handle.PROGRAM,
            "clCreateProgramWithSource",
            code -> CL.clCreateProgramWithSource(context.handle(), 1, text, null, code)));
  }

  /** Empty if the driver does not take the binary. */
  static Optional<Program> fromBinary(Context context, ProgramSource source, byte[] binary) {
    cl_device_id[] device = {context.device().id()};
    try {
      cl_program handle =
          created(
              Handle.PROGRAM,
              "clCreateProgramWithBinary",
              code ->
                  CL.clCreateProgramWithBinary(
                      context.handle(),
                      1,
                      device,
                      new long[] {binary.length},
                      new byte[][] {binary},
                      new int[1],
                      code));
      return Optional.of(build(context, source, handle));
    } catch (OpenClException e) {
      return Optional.empty();
    }
  }

  byte[] binary() {
    String call = "clGetProgramInfo";
    long bytes =
        SignalHandlers.keptAcross(
            () ->
                Info.int64(
                    call,
                    (size, value, got) ->
                        CL.clGetProgramInfo(handle, CL.CL_PROGRAM_BINARY_SIZES, size, value, got)));
    byte[] binary = new byte[Math.toIntExact(bytes)];
    check(
        call,
        CL.clGetProgramInfo(
            handle, CL.CL_PROGRAM_BINARIES, Sizeof.POINTER, Pointer.to(Pointer.to(binary)), null));
    return binary;
  }

  void release() {
    Handle.PROGRAM.released(CL.clReleaseProgram(handle));
  }

  cl_kernel createKernel(String name) {
    return created(
        Handle.KERNEL,
        "clCreateKernel(" + name + ")",
        code -> CL.clCreateKernel(handle, name, code));
  }

  void requireDeclared(Kernel.Signature signature) {
    cl_kernel kernel = createKernel(signature.name());
    try {
      int count =
          Info.int32(
              "clGetKernelInfo",
              (size, value, got) ->
                  CL.clGetKernelInfo(kernel, CL.CL_KERNEL_NUM_ARGS, size, value, got));
      List<Parameter> declared =
          IntStream.range(0, count).mapToObj(i -> Parameter.declared(kernel, i)).toList();
      if (!declared.equals(signature.parameters())) {
        throw new IllegalArgumentException(
            "%s declares %s, but is called with %s"
                .formatted(signature.name(), declared, signature.parameters()));
      }
    } finally {
      Handle.KERNEL.released(CL.clReleaseKernel(kernel));
    }
  }

  private static Program build(Context context, ProgramSource source, cl_program handle) {
    cl_device_id device = context.device().id();
    String options = BASE_OPTIONS + source.options();
    int code =
        SignalHandlers.keptAcross(
            () -> CL.clBuildProgram(handle, 1, new cl_device_id[] {device}, options, null, null));
    if (code != CL.CL_SUCCESS) {
      try {
        String log =
            Info.text(
                "clGetProgramBuildInfo",
                (size, value, got) ->
                    CL.clGetProgramBuildInfo(
                        handle, device, CL.CL_PROGRAM_BUILD_LOG, size, value, got));
        throw new OpenClException("clBuildProgram", code, source + "\n" + log);
      } finally {
        new Program(handle).release();
      }
    }
    return new Program(handle);
  }
}
