package io.ocellus.spark.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.ocellus.spark.Sessions;
import io.ocellus.spark.interop.Seqs;
import io.ocellus.testing.Oclgrind;
import io.ocellus.testing.OtherJvm;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs all {@link Cases}, or with {@code -Dcases=Colour} those whose class's name starts so. */
class OracleTest {
  private static final String CHOSEN = System.getProperty("cases", "");

  /** These read or write files, or promise no pixels. */
  private static final Set<String> TESTED_ELSEWHERE =
      Set.of(
          "img_decode",
          "img_encode",
          "img_error",
          "img_fetch",
          "img_info",
          "img_metadata",
          "img_page",
          "img_preview",
          "img_read");

  static List<Cases> chosen() {
    return Cases.named(CHOSEN);
  }

  @ParameterizedTest
  @MethodSource("chosen")
  void equalTheirReferencesOnEveryDevice(Cases cases) {
    CaseTable table = new CaseTable(cases.list(), Case::awkwardInputs);
    table.check(List.of(table.run(Sessions.on("java")), table.run(Sessions.on("opencl-cpu"))));
  }

  @Test
  @Tag("one-line")
  @Tag("slow")
  void oclgrindFindsNoRaceAndNoStrayAccess(@TempDir Path drivers, @TempDir Path work)
      throws Exception {
    assertThat(inOtherJvm(work, Oclgrind.environment(drivers), TinyRun.class.getName(), CHOSEN))
        .isEqualTo("passed %s%n".formatted(chosen()));
  }

  @Test
  @Tag("one-line")
  @Tag("slow")
  void twoDevicesOfOneExecutorBothGiveTheReferences(@TempDir Path work) throws Exception {
    Map<String, String> twins = Map.of("POCL_DEVICES", "pthread pthread");
    assertThat(inOtherJvm(work, twins, TwoDevicesRun.class.getName(), "Rotate", "Tiles"))
        .isEqualTo("2 devices ran kernels\n");
  }

  @Test
  void everyFunctionHasACase() {
    List<Case> all = Cases.named("").stream().flatMap(cases -> cases.list().stream()).toList();
    List<String> functions =
        Seqs.<FunctionIdentifier>list(
                Sessions.on("java").sessionState().functionRegistry().listFunction())
            .stream()
            .map(FunctionIdentifier::funcName)
            .filter(name -> name.startsWith("img_"))
            .toList();
    assertThat(functions)
        .filteredOn(name -> all.stream().noneMatch(each -> each.sql().contains(name + "(")))
        .containsExactlyInAnyOrderElementsOf(TESTED_ELSEWHERE);
  }

  private static String inOtherJvm(Path work, Map<String, String> variables, String... program)
      throws Exception {
    return OtherJvm.output(
        work,
        variables,
        OtherJvm.FOR_SPARK,
        OtherJvm.SHORT_LIVED,
        "-Dspark.ocellus.device=opencl-cpu",
        List.of(program));
  }
}
