package io.ocellus.runtime;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.HexFormat;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;

/** An OpenCL device, as one driver lists it. */
public final class Device {
  /** A simulator may claim several types at once; only a plain GPU counts as one. */
  public enum Type {
    GPU,
    CPU,
    OTHER
  }

  private static final String CALL = "clGetDeviceInfo";
  private static final int PCI_BUS_INFO = 0x410f;
  private static final int DEVICE_UUID = 0x106a;
  private static final int AMD_TOPOLOGY = 0x4037;

  private final cl_platform_id platform;
  private final cl_device_id id;

  Device(cl_platform_id platform, cl_device_id id) {
    this.platform = platform;
    this.id = id;
  }

  public Type type() {
    long bits = Info.int64(CALL, info(CL.CL_DEVICE_TYPE));
    if ((bits & CL.CL_DEVICE_TYPE_CPU) != 0) {
      return Type.CPU;
    }
    return (bits & CL.CL_DEVICE_TYPE_GPU) != 0 ? Type.GPU : Type.OTHER;
  }

  public boolean isNvidias() {
    return Info.int32(CALL, info(CL.CL_DEVICE_VENDOR_ID)) == GpuVendor.NVIDIA.id();
  }

  /** Whether its driver can use memory that another process has exported. */
  public boolean importsMemory() {
    return Info.text(CALL, info(CL.CL_DEVICE_EXTENSIONS))
        .contains("cl_khr_external_memory_opaque_fd");
  }

  public String name() {
    return Info.text(CALL, info(CL.CL_DEVICE_NAME));
  }

  public String platformName() {
    return platformName(platform);
  }

  static String platformName(cl_platform_id platform) {
    return Info.text(
        "clGetPlatformInfo",
        (size, value, got) ->
            CL.clGetPlatformInfo(platform, CL.CL_PLATFORM_NAME, size, value, got));
  }

  public String driverVersion() {
    return Info.text(CALL, info(CL.CL_DRIVER_VERSION));
  }

  public int computeUnits() {
    return Info.int32(CALL, info(CL.CL_DEVICE_MAX_COMPUTE_UNITS));
  }

  /** As NVIDIA and AMD count compute units. Intel's GPUs have about 16 in each. */
  public int multiprocessors() {
    boolean countsLanes =
        type() == Type.GPU
            && Info.int32(CALL, info(CL.CL_DEVICE_VENDOR_ID)) == GpuVendor.INTEL.id();
    return Math.max(1, computeUnits() / (countsLanes ? 16 : 1));
  }

  public long memoryBytes() {
    return Info.int64(CALL, info(CL.CL_DEVICE_GLOBAL_MEM_SIZE));
  }

  long largestGroup() {
    return Info.int64(CALL, info(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE));
  }

  public long largestBufferBytes() {
    return Info.int64(CALL, info(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  }

  /** Whether it is a part of the host's processor. */
  @SuppressWarnings("deprecation") // OpenCL has no replacement.
  boolean sharesHostMemory() {
    return Info.int32(CALL, info(CL.CL_DEVICE_HOST_UNIFIED_MEMORY)) != 0;
  }

  public Addresses.Identity identity() {
    String extensions = Info.text(CALL, info(CL.CL_DEVICE_EXTENSIONS));
    String pci = "";
    if (extensions.contains("cl_khr_pci_bus_info")) {
      IntBuffer place =
          ByteBuffer.wrap(Info.bytes(CALL, info(PCI_BUS_INFO)))
              .order(ByteOrder.nativeOrder())
              .asIntBuffer();
      pci = "%04x:%02x:%02x.%x".formatted(place.get(0), place.get(1), place.get(2), place.get(3));
    }
    return new Addresses.Identity(
        extensions.contains("cl_khr_device_uuid")
            ? HexFormat.of().formatHex(Info.bytes(CALL, info(DEVICE_UUID)))
            : "",
        pci);
  }

  /** Why it cannot run the kernels; null if it can. */
  @Nullable String flaw() {
    if (Info.int32(CALL, info(CL.CL_DEVICE_AVAILABLE)) == 0) {
      return "it is not available";
    }
    if (Info.int32(CALL, info(CL.CL_DEVICE_COMPILER_AVAILABLE)) == 0) {
      return "its driver has no compiler";
    }
    if (platformName().equals("rusticl")) {
      return "Mesa's compiler is known to crash on some of the kernels, and to get others wrong";
    }
    // OpenCL 1.0 does not know the second question.
    for (int property : new int[] {CL.CL_DEVICE_VERSION, CL.CL_DEVICE_OPENCL_C_VERSION}) {
      String version = Info.text(CALL, info(property));
      if (version.matches("OpenCL (C )?1\\.[01]\\b.*")) {
        return "its driver has %s, and 1.2 is needed".formatted(version);
      }
    }
    return null;
  }

  /** Its PCI address, or that without the domain, which AMD's own call leaves out; else empty. */
  String slot() {
    String pci = identity().pci();
    if (!pci.isEmpty()
        || type() != Type.GPU
        || !Info.text(CALL, info(CL.CL_DEVICE_EXTENSIONS))
            .contains("cl_amd_device_attribute_query")) {
      return pci;
    }
    byte[] topology = Info.bytes(CALL, info(AMD_TOPOLOGY));
    return "%02x:%02x.%x".formatted(topology[21], topology[22], topology[23]);
  }

  /** Names a fact about a kernel that holds only for this model, this driver and that very text. */
  String cacheKey(String fact, Kernel.Signature kernel) {
    return String.join(
        "\n",
        fact,
        platformName(),
        name(),
        driverVersion(),
        kernel.toString(),
        kernel.program().text());
  }

  cl_platform_id platform() {
    return platform;
  }

  cl_device_id id() {
    return id;
  }

  private Info info(int property) {
    return (size, value, got) -> CL.clGetDeviceInfo(id, property, size, value, got);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Device that && id.equals(that.id);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  @Override
  public String toString() {
    return name();
  }
}
