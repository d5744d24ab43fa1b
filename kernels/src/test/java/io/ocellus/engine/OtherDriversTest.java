package io.ocellus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.ocellus.testing.OtherJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The OpenCL loader reads its list of drivers once, so each case needs a JVM of its own. */
class OtherDriversTest {
  private static final String OCLGRIND =
      System.getenv().getOrDefault("OCLGRIND_ICD", "/usr/lib/oclgrind/liboclgrind-rt-icd.so");

  @TempDir Path drivers;
  @TempDir Path work;

  @ParameterizedTest
  @ValueSource(strings = {"operators", "cases", "jpeg"})
  void oclgrindFindsNoRaceAndNoStrayAccess(String tour) throws Exception {
    installOclgrind();
    assertThat(run(tour)).isEqualTo("done on Oclgrind Simulator\n");
  }

  @Test
  void oclgrindWouldFindARace() throws Exception {
    installOclgrind();
    assertThat(run("race")).contains("data race");
  }

  @Test
  void withNoDriverAutoRunsOnJavaAndSaysWhy() throws Exception {
    assertThat(run("auto").lines())
        .containsExactly("runs on java, because the OpenCL loader lists no driver", "done on java");
  }

  @Test
  void theJarWorksInThreeClassLoadersOfOneJvm() throws Exception {
    installOclgrind();
    assertThat(run("twice")).isEqualTo("done on Oclgrind Simulator\n".repeat(3));
  }

  private void installOclgrind() throws IOException {
    assertThat(Path.of(OCLGRIND)).as("Oclgrind's driver; OCLGRIND_ICD names another").exists();
    Files.writeString(drivers.resolve("oclgrind.icd"), OCLGRIND);
  }

  private String run(String tour) throws Exception {
    Map<String, String> environment =
        Map.of(
            "OCL_ICD_VENDORS",
            drivers.toString(),
            "OCLGRIND_DATA_RACES",
            "1",
            "OCLGRIND_UNIFORM_WRITES",
            "1",
            "OCLGRIND_MAX_ERRORS",
            "5",
            // The simulator lacks some of the instructions that optimising and inlining make.
            "OCLGRIND_BUILD_OPTIONS",
            "-cl-opt-disable -D HELPER=static");
    return OtherJvm.output(
        work,
        environment,
        "-Dmutations=" + Integer.getInteger("mutations", 24),
        KernelTour.class.getName(),
        tour);
  }
}
