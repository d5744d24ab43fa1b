package io.ocellus.runtime;

import static io.ocellus.runtime.OpenClException.created;

import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_program;

/** A built program. Its context keeps it, and all lanes make their kernels from it. */
final class Program {
  private static final String BASE_OPTIONS = "-cl-std=CL1.2 -cl-kernel-arg-info";

  private final cl_program handle;

  private Program(cl_program handle) {
    this.handle = handle;
  }

  static Program build(Context context, ProgramSource source) {
    String[] text = {source.text()};
    cl_program handle =
        created(
            "clCreateProgramWithSource",
            code -> CL.clCreateProgramWithSource(context.handle(), 1, text, null, code));
    cl_device_id device = context.device().id();
    String options = BASE_OPTIONS + source.options();
    int code =
        SignalHandlers.keptAcross(
            () -> CL.clBuildProgram(handle, 1, new cl_device_id[] {device}, options, null, null));
    if (code != CL.CL_SUCCESS) {
      String log =
          Info.text(
              "clGetProgramBuildInfo",
              (size, value, got) ->
                  CL.clGetProgramBuildInfo(
                      handle, device, CL.CL_PROGRAM_BUILD_LOG, size, value, got));
      CL.clReleaseProgram(handle);
      throw new OpenClException("clBuildProgram", code, source + "\n" + log);
    }
    return new Program(handle);
  }

  cl_kernel createKernel(String name) {
    return created("clCreateKernel(" + name + ")", code -> CL.clCreateKernel(handle, name, code));
  }
}
