package io.ocellus.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Discovery happens once per JVM, so each case starts its own, without libjsig. */
class DiscoveryTest {
  @Test
  void signalHandlersAreTheSameAfterListingPocl() throws Exception {
    assertThat(discover(Map.of())).contains("cpu: true", "handlers kept: true");
  }

  @Test
  void aMachineWithNoDriverGivesAReasonAndNoException(@TempDir Path noDrivers) throws Exception {
    assertThat(discover(Map.of("OCL_ICD_VENDORS", noDrivers.toString())))
        .contains("cpu: false", "problems: [the OpenCL loader lists no driver]");
  }

  @Test
  void aDriverThatNoIcdFileNamesIsFoundOut(@TempDir Path folder) throws Exception {
    Files.createSymbolicLink(
        folder.resolve("libnvidia-opencl.so.1"),
        Path.of(System.getProperty("java.home"), "lib", "libjsig.so"));
    assertThat(
            discover(
                Map.of("OCL_ICD_VENDORS", folder.toString(), "LD_LIBRARY_PATH", folder.toString())))
        .contains("put the line libnvidia-opencl.so.1 into " + folder + "/nvidia.icd");
  }

  private static String discover(Map<String, String> environment) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder builder =
        new ProcessBuilder(
            java, "-cp", System.getProperty("java.class.path"), Child.class.getName());
    builder.environment().remove("LD_PRELOAD");
    builder.environment().putAll(environment);
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  static final class Child {
    public static void main(String[] arguments) {
      List<Long> before = handlers();
      Devices devices = Devices.find();
      System.out.println("cpu: " + !devices.usable(Device.Type.CPU).isEmpty());
      System.out.println(Advice.forMissingGpu(devices));
      System.out.println("problems: " + devices.problems());
      System.out.println("handlers kept: " + handlers().equals(before));
    }

    private static List<Long> handlers() {
      Function sigaction = Function.getFunction("c", "sigaction");
      Memory action = new Memory(256);
      return IntStream.rangeClosed(1, 31)
          .mapToObj(
              signal -> {
                sigaction.invokeInt(new Object[] {signal, null, action});
                return action.getLong(0);
              })
          .toList();
    }
  }
}
