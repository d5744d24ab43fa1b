package io.ocellus.runtime;

import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_kernel;

/** The type of a kernel's parameter, and the Java type of its argument. */
public enum Parameter {
  /** A {@code global} or {@code constant} pointer. */
  BUFFER(DeviceBuffer.class),
  /** {@code int} or {@code uint}. */
  INT(Integer.class),
  /** {@code long} or {@code ulong}. */
  LONG(Long.class),
  FLOAT(Float.class);

  private final Class<?> javaType;

  Parameter(Class<?> javaType) {
    this.javaType = javaType;
  }

  /** What the program declares at this position. */
  static Parameter declared(cl_kernel kernel, int index) {
    String call = "clGetKernelArgInfo";
    int space = Info.int32(call, info(kernel, index, CL.CL_KERNEL_ARG_ADDRESS_QUALIFIER));
    if (space == CL.CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL.CL_KERNEL_ARG_ADDRESS_CONSTANT) {
      return BUFFER;
    }
    String type = Info.text(call, info(kernel, index, CL.CL_KERNEL_ARG_TYPE_NAME));
    return switch (type) {
      case "int", "uint", "unsigned int" -> INT;
      case "long", "ulong", "unsigned long" -> LONG;
      case "float" -> FLOAT;
      default ->
          throw new IllegalArgumentException(
              "parameter %d is a %s, but must be a global pointer, an int, a long or a float"
                  .formatted(index, type));
    };
  }

  boolean accepts(Object argument) {
    return javaType.isInstance(argument);
  }

  int bind(cl_kernel kernel, int index, Object argument) {
    return switch (this) {
      case BUFFER ->
          CL.clSetKernelArg(
              kernel, index, Sizeof.cl_mem, Pointer.to(((DeviceBuffer) argument).handle()));
      case INT ->
          CL.clSetKernelArg(
              kernel, index, Sizeof.cl_int, Pointer.to(new int[] {(Integer) argument}));
      case LONG ->
          CL.clSetKernelArg(
              kernel, index, Sizeof.cl_long, Pointer.to(new long[] {(Long) argument}));
      case FLOAT ->
          CL.clSetKernelArg(
              kernel, index, Sizeof.cl_float, Pointer.to(new float[] {(Float) argument}));
    };
  }

  private static Info info(cl_kernel kernel, int index, int property) {
    return (size, value, got) -> CL.clGetKernelArgInfo(kernel, index, property, size, value, got);
  }
}
