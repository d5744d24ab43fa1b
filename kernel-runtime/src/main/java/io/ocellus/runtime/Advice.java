package io.ocellus.runtime;

import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Why OpenCL lists no GPU, as far as this machine shows it, and how to mend that. */
public final class Advice {
  private static final String NVIDIA_DRIVER = "libnvidia-opencl.so.1";

  private Advice() {}

  public static String forMissingGpu(Devices devices) {
    if (devices.problems().contains(Devices.NO_LOADER)) {
      return "install the OpenCL loader: ocl-icd-libopencl1 on Debian and Ubuntu, ocl-icd elsewhere";
    }
    String vendors = System.getenv().getOrDefault("OCL_ICD_VENDORS", "/etc/OpenCL/vendors");
    if (loads(NVIDIA_DRIVER)) {
      return isNamedIn(Path.of(vendors))
          ? "NVIDIA's driver shows no card; check nvidia-smi and CUDA_VISIBLE_DEVICES"
          : "NVIDIA's driver is installed, but no ICD file names it; put the line %s into %s/nvidia.icd"
              .formatted(NVIDIA_DRIVER, vendors);
    }
    return Files.exists(Path.of("/dev/nvidiactl"))
        ? "an NVIDIA card is here without %s; install nvidia-opencl-icd, or start the container with NVIDIA_DRIVER_CAPABILITIES=compute,utility"
            .formatted(NVIDIA_DRIVER)
        : "if this machine has a GPU, install its maker's OpenCL driver, with an ICD file in "
            + vendors;
  }

  private static boolean loads(String library) {
    try {
      NativeLibrary.getInstance(library);
      return true;
    } catch (LinkageError e) {
      return false;
    }
  }

  private static boolean isNamedIn(Path vendors) {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(vendors, "*.icd")) {
      for (Path file : files) {
        if (Files.readString(file).contains("libnvidia-opencl")) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      return false;
    }
  }
}
