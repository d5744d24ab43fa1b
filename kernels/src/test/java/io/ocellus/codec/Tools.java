package io.ocellus.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;

/** Runs the codecs' own command-line tools. */
final class Tools {
  private Tools() {}

  /** The command reads the file {@code in.EXTENSION}, and writes the one that is its last word. */
  static byte[] run(Path work, String command, String extension, byte[] input) throws Exception {
    Files.write(work.resolve("in." + extension), input);
    String[] words = command.split(" ", -1);
    Process tool =
        new ProcessBuilder(words).directory(work.toFile()).redirectErrorStream(true).start();
    String output = new String(tool.getInputStream().readAllBytes(), UTF_8);
    assertThat(tool.waitFor()).as(output).isZero();
    return Files.readAllBytes(work.resolve(words[words.length - 1]));
  }
}
