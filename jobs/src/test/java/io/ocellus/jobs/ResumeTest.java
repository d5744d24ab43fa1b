package io.ocellus.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResumeTest extends CommandFixture {

  private static final String STOP = "ocellus.test.stop";

  @ParameterizedTest
  @ValueSource(strings = {"png", "tar", "parquet"})
  void givesTheFilesOfAnUnbrokenJobAndRedoesNoFinishedPart(String format) throws IOException {
    for (int i = 0; i < 5; i++) {
      Files.copy(CAT, in.resolve(i + ".jpg"));
    }
    Files.write(in.resolve("0 empty.jpg"), new byte[0]);
    Path unbroken = work.resolve("unbroken");
    assertThat(run(unbroken, format, "", "--resume").out()).startsWith("6 outputs + 1 errors");

    assertThat(run(out, format, "4.jpg").code()).isEqualTo(1);
    assertThat(out.resolve("_SUCCESS")).doesNotExist();
    assertThat(run(out, "tiff", "", "--resume").err())
        .contains("--format was " + format.toUpperCase(Locale.ROOT) + " and is TIFF");
    Path late = Files.copy(CAT, in.resolve("late.jpg"));
    assertThat(run(out, format, "", "--resume").err()).contains("needs the same input");
    Files.delete(late);

    assertThat(run(out, format, "0.jpg", "--resume").out()).startsWith("6 outputs + 1 errors");
    assertThat(tree(out)).isEqualTo(tree(unbroken));
    for (String name : tree(out)) {
      assertThat(out.resolve(name)).hasSameBinaryContentAs(unbroken.resolve(name));
    }
    assertThat(run(out, format, "cat.jpg", "--resume").out())
        .contains("7 inputs; the job was finished before");
  }

  @Test
  void takesNoFolderThatAJobDidNotBegin() throws IOException {
    Files.writeString(Files.createDirectory(out).resolve("notes.txt"), "mine");
    assertRefused("holds no job to resume", "canny", in, out, "--resume");
    assertRefused("would delete", "canny", in, out, "--resume", "--overwrite");
    assertThat(tree(out)).containsExactly("notes.txt");
  }

  /** The job fails if it computes the row with this key. */
  private Outcome run(Path output, String format, String stopAt, String... more) {
    System.setProperty(STOP, stopAt);
    return ocellus(
        Stream.concat(
                Stream.of(
                    "run",
                    in,
                    output,
                    "--format",
                    format,
                    "--expr",
                    "img_resize(content, 9, 9) AS small",
                    "--where",
                    "assert_true(key != reflect('java.lang.System', 'getProperty', '"
                        + STOP
                        + "')) IS NULL"),
                Stream.of(more))
            .toArray());
  }
}
