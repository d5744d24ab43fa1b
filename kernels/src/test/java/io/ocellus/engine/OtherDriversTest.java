package io.ocellus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The OpenCL loader reads its list of drivers once, so each case needs a JVM of its own. */
class OtherDriversTest {
  private static final String OCLGRIND =
      System.getenv().getOrDefault("OCLGRIND_ICD", "/usr/lib/oclgrind/liboclgrind-rt-icd.so");

  @TempDir Path drivers;
  @TempDir Path logs;

  @ParameterizedTest
  @ValueSource(strings = {"operators", "jpeg"})
  void oclgrindFindsNoRaceAndNoStrayAccess(String tour) throws Exception {
    installOclgrind();
    assertThat(run(tour, "warn")).isEqualTo("done on Oclgrind Simulator\n");
  }

  @Test
  void oclgrindWouldFindARace() throws Exception {
    installOclgrind();
    assertThat(run("race", "warn")).contains("data race");
  }

  @Test
  void withNoDriverAutoRunsOnJavaAndLogsOneLine() throws Exception {
    assertThat(run("auto", "info").lines())
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .endsWith("Ocellus runs on java, because the OpenCL loader lists no driver"),
            line -> assertThat(line).isEqualTo("done on java"));
  }

  private void installOclgrind() throws IOException {
    assertThat(Path.of(OCLGRIND)).as("Oclgrind's driver; OCLGRIND_ICD names another").exists();
    Files.writeString(drivers.resolve("oclgrind.icd"), OCLGRIND);
  }

  private String run(String tour, String logLevel) throws Exception {
    Path log = logs.resolve("output");
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=" + logLevel,
            "-Dmutations=" + Integer.getInteger("mutations", 24),
            "-cp",
            System.getProperty("java.class.path"),
            KernelTour.class.getName(),
            tour);
    java.environment().put("OCL_ICD_VENDORS", drivers.toString());
    java.environment().put("OCLGRIND_DATA_RACES", "1");
    java.environment().put("OCLGRIND_UNIFORM_WRITES", "1");
    java.environment().put("OCLGRIND_MAX_ERRORS", "5");
    // The simulator lacks some of the instructions that optimising and inlining make.
    java.environment().put("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -D HELPER=static");
    Process process = java.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(process.waitFor(30, TimeUnit.MINUTES)).as("ended in time").isTrue();
    } finally {
      process.destroyForcibly();
    }
    return Files.readString(log);
  }
}
