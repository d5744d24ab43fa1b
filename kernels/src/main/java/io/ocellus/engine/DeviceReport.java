package io.ocellus.engine;

import io.ocellus.codec.jpeg.JpegFile;
import io.ocellus.runtime.Device;
import io.ocellus.runtime.Devices;
import java.util.ArrayList;
import java.util.List;

/** What this machine offers, in lines for the user. */
public final class DeviceReport {
  private static final String LINE = "%-11s %s";

  private DeviceReport() {}

  public static List<String> lines() {
    Devices devices = Devices.find();
    List<String> lines = new ArrayList<>();
    for (Device device : devices.all()) {
      String word =
          switch (device.type()) {
            case GPU -> DeviceChoice.GPU.word();
            case CPU -> DeviceChoice.OPENCL_CPU.word();
            case OTHER -> "(not used)";
          };
      lines.add(
          LINE.formatted(
              word,
              "%s (%s, driver %s, %d compute units, %d MiB)"
                  .formatted(
                      device.name(),
                      device.platformName(),
                      device.driverVersion(),
                      device.computeUnits(),
                      device.memoryBytes() >> 20)));
    }
    lines.add(
        LINE.formatted(
            DeviceChoice.JAVA.word(), Runtime.getRuntime().availableProcessors() + " cores"));
    devices.problems().forEach(problem -> lines.add("OpenCL: " + problem));
    lines.add(
        "auto takes "
            + devices.first(Device.Type.GPU).map(Device::name).orElse(DeviceChoice.JAVA.word()));
    lines.add(
        "JPEG on the host: "
            + (JpegFile.hasTurboJpeg()
                ? "libturbojpeg"
                : "the JDK's decoder (libturbojpeg is faster, but is not installed)"));
    return lines;
  }
}
