package io.ocellus.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class RefusalsTest extends CommandFixture {
  @Test
  void refusesInOneLineAndDeletesNothing() throws IOException {
    Files.writeString(Files.createDirectory(out).resolve("notes.txt"), "mine");
    Files.copy(CAT, Files.createDirectory(in.resolve("more")).resolve("cat.jpg"));
    Path link = Files.createSymbolicLink(work.resolve("link"), in);
    Path linked = Files.createDirectory(work.resolve("linked"));
    Files.createSymbolicLink(
        linked.resolve("cat.jpg"), Files.copy(CAT, work.resolve("in/more/other.jpg")));
    Path films = Files.createDirectory(work.resolve("films"));
    Files.writeString(films.resolve("holiday.mp4"), "not an image");
    Path through = Files.createDirectory(work.resolve("through"));
    Files.createSymbolicLink(through.resolve("more"), in.resolve("more"));
    List<String> before = tree(work);

    assertRefused("does not exist", "canny", work.resolve("nowhere"), out, "--overwrite");
    assertRefused("holds no images", "canny", out, work.resolve("new"));
    assertRefused("holds no images", "canny", films, out, "--overwrite");
    assertRefused("notes.txt", "canny", in, out.resolve("notes.txt/below"));
    assertRefused("No FileSystem for scheme", "canny", "unknown://bucket/photos", out);
    assertRefused("needs --mode gray", "pyramid", in, out, "--overwrite", "--format", "png1");
    assertRefused("exists; --overwrite", "canny", in, out);
    assertRefused("is or contains the input", "canny", in, in + "/", "--overwrite");
    assertRefused("is or contains the input", "canny", in, in + "/more/../..", "--overwrite");
    assertRefused("is or contains the input", "canny", link, in, "--overwrite");
    assertRefused("is or contains the input", "canny", in, link, "--overwrite");
    assertRefused("is or contains the input", "canny", linked, in, "--overwrite");
    assertRefused("is or contains the input", "canny", in, in.resolve("more"), "--overwrite");
    assertRefused("is or contains the input", "canny", through, in.resolve("more"), "--overwrite");
    assertRefused("is no glob", "canny", in + "[20", out, "--overwrite");
    assertRefused("holiday.mp4: the file is not", "canny", films, out, "--overwrite");
    assertRefused("xxhash64", "run", in, work.resolve("new"), "--resume", "--expr", "rand() AS r");
    assertRefused("must be from 1 to 32", "pyramid", in, out, "--overwrite", "--levels", 0);
    if (ocellus("devices").out().lines().noneMatch(line -> line.startsWith("gpu"))) {
      assertRefused(
          "the device 'gpu' was asked for", "canny", in, out, "--overwrite", "--device", "gpu");
    }
    assertThat(tree(work)).isEqualTo(before);
  }

  @Test
  void pathsMeanWhatTheyMeanToTheShell() throws IOException {
    Path far = Files.createDirectories(work.resolve("far/sub"));
    Path link = Files.createSymbolicLink(work.resolve("link"), far);
    Path mine = Files.writeString(Files.createDirectory(out).resolve("notes.txt"), "mine");
    assertThat(ocellus("canny", in, link + "/../out", "--overwrite").code()).isZero();
    assertThat(mine).exists();
    assertThat(work.resolve("far/out/cat.jpg.png")).exists();

    assertThat(
            ocellus(
                    "canny",
                    Files.createSymbolicLink(far.resolve("way in"), in),
                    link,
                    "--overwrite")
                .out())
        .startsWith("1 outputs");
    assertThat(link).isSymbolicLink();
    assertThat(far.resolve("cat.jpg.png")).exists();
  }
}
