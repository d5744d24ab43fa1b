package io.ocellus.jobs;

import static io.ocellus.jobs.CommandFixture.SPARK;
import static io.ocellus.jobs.CommandFixture.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ocellus.codec.DecodeMode;
import io.ocellus.codec.formats.ImageFiles;
import io.ocellus.image.Image;
import io.ocellus.jobs.CommandFixture.Outcome;
import io.ocellus.spark.commit.Write;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarFile;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The jobs and writes that each release finished or left half done. */
class ReleasedOutputsTest extends SampleFixture {
  private static final Pattern BASE64_PNG = Pattern.compile("iVBORw0KGgo[^\"]*");

  static Stream<Arguments> finished() {
    return ofEachRelease(FINISHED);
  }

  static Stream<Arguments> newerJobs() {
    return pairs(numbered(), NEWER_JOBS);
  }

  static Stream<Arguments> halfDone() {
    return ofEachRelease(HALF_DONE);
  }

  static Stream<Arguments> writes() {
    return Stream.concat(ofEachRelease(WRITES), pairs(numbered(), NEWER_WRITES));
  }

  @ParameterizedTest
  @MethodSource("finished")
  @Tag("one-line")
  void aFinishedJobIsNotRunAgain(Release release, Job job) throws IOException {
    Path output = withInputs(release, job.sample());
    List<String> before = contents(output);

    Outcome outcome = run(job, job.sample());
    assertThat(totals(outcome)).isEqualTo(pinnedTotals(release, job));
    assertThat(outcome.out()).contains("the job was finished before");
    assertThat(contents(output)).isEqualTo(before);

    assertThat(totals(run(job, job.sample(), "--retry-errors"))).isEqualTo(totals(outcome));
    assertThat(contents(output)).isEqualTo(before);
  }

  @ParameterizedTest
  @MethodSource("newerJobs")
  @Tag("one-line")
  void aFinishedJobMakesALostFileAgain(Release release, Job job) throws IOException {
    Path output = withInputs(release, job.sample());
    List<String> before = contents(output);
    assertThat(run(job, job.sample()).out()).contains("the job was finished before");
    Files.delete(
        output.resolve(
            tree(output).stream().filter(name -> !name.startsWith("_")).findFirst().orElseThrow()));

    assertThat(totals(run(job, job.sample()))).isEqualTo(pinnedTotals(release, job));
    assertThat(contents(output)).isEqualTo(before);
  }

  @ParameterizedTest
  @MethodSource("numbered")
  @Tag("one-line")
  void aResumedFetchKnowsItsRowsAndDownloadsNoneAgain(Release release) throws IOException {
    Path output = withInputs(release, FETCHED.sample());
    List<String> before = contents(output);

    Outcome outcome = run(FETCHED, FETCHED.sample());
    assertThat(totals(outcome)).isEqualTo(pinnedTotals(release, FETCHED));
    assertThat(outcome.out()).contains("; 0 images");
    assertThat(contents(output)).isEqualTo(before);
  }

  @ParameterizedTest
  @MethodSource("halfDone")
  void aHalfDoneJobResumesAndRedoesNoFinishedPart(Release release, Job job) throws IOException {
    Path output = withInputs(release, job.sample());

    byte[] begun = Files.readAllBytes(output.resolve("_ocellus/job.json"));
    String totals = totals(run(job, job.sample()));
    assertThat(Checkpoint.passed())
        .as("the rows that were computed")
        .isNotEmpty()
        .doesNotContainAnyElementsOf(release.list(job.sample() + ".done.txt"));
    // It goes on in the form in which it was begun, so the unbroken job starts from the same
    // record.
    Files.write(
        Files.createDirectories(work.resolve("unbroken/_ocellus")).resolve("job.json"), begun);
    assertThat(totals)
        .isEqualTo(pinnedTotals(release, job))
        .isEqualTo(totals(run(job, "unbroken")));
    assertThat(contents(output)).isEqualTo(contents(work.resolve("unbroken")));
    assertThat(run(job, job.sample()).out()).contains("the job was finished before");
  }

  @ParameterizedTest
  @MethodSource("writes")
  void aHalfDoneWriteResumesAndRedoesNoFinishedRow(Release release, Write write)
      throws IOException {
    Path output = withInputs(release, write.sample());

    write(write, write.sample(), NOTED_KEY);
    assertThat(Checkpoint.passed())
        .as("the rows that were computed")
        .isNotEmpty()
        .doesNotContainAnyElementsOf(release.list(write.sample() + ".done.txt"));
    write(write, "unbroken", "key");
    assertThat(contents(output)).hasSize(24).isEqualTo(contents(work.resolve("unbroken")));
    assertThat(output.resolve("_SUCCESS")).exists();
    assertThatThrownBy(() -> write(write, write.sample(), "key"))
        .hasMessageContaining("has changed");
  }

  @ParameterizedTest
  @MethodSource("sinceStreams")
  void aStreamGoesOnFromItsCheckpointAndItsMarker(Release release) throws Exception {
    release.restore("inputs", work);
    for (String format : STREAMS) {
      Path output = release.restore("streams/" + format, work).resolve("out");
      stream(format, "streams/" + format, "if(key < '06', 'written twice', key)");
      stream(format, "unbroken/" + format, "key");
      assertThat(contents(output))
          .hasSize(32)
          .isEqualTo(contents(work.resolve("unbroken/" + format + "/out")));
    }
  }

  @ParameterizedTest
  @MethodSource("sinceStreams")
  void shardsKeepTheirKeysAndAResumeAddsTheRestInTheirForm(Release release) throws IOException {
    release.restore("inputs", work);
    Map<String, List<String>> members =
        isNumbered(release)
            ? Map.of(
                "sinks/own-keys", List.of("a%2E1.png", "b%2525.png", "b%252E2.png", "c%2E3.png"),
                "sinks/computed-keys",
                    List.of("xa%2E1.png", "xb%2525.png", "xb%252E2.png", "xc%2E3.png"))
            : Map.of(
                "sinks/own-keys", List.of("a%2E1.png", "b%25.png", "b%2E2.png", "c%2E3.png"),
                "sinks/computed-keys", List.of("xa.1.png", "xb%25.png", "xb%2E2.png", "xc.3.png"));
    for (Map.Entry<String, String> write : DOTTED.entrySet()) {
      Path output = release.restore(write.getKey(), work);
      assertThat(keys(write.getKey())).isEqualTo(release.list(write.getKey() + ".keys.txt"));
      writeDotted(write.getValue(), write.getKey(), "true");
      assertThat(contents(output))
          .extracting(member -> member.split(" ", 2)[0])
          .containsExactlyElementsOf(members.get(write.getKey()));
    }
  }

  @ParameterizedTest
  @MethodSource("sinceStreams")
  @Tag("one-line")
  void aJobKeepsItsPartsThoughSomeOfItsFilesAreNowOfOtherKinds(Release release) throws IOException {
    Path output = withInputs(release, AMONG_OTHERS.sample());
    totals(run(AMONG_OTHERS, AMONG_OTHERS.sample()));
    assertThat(Checkpoint.passed())
        .doesNotContainAnyElementsOf(release.list(AMONG_OTHERS.sample() + ".done.txt"));
    assertThat(tree(output))
        .filteredOn(name -> name.matches("\\d\\d\\.png\\.turned\\.png"))
        .hasSize(13);
  }

  @ParameterizedTest
  @MethodSource("unnumbered")
  @Tag("one-line")
  void aFileThatAReleaseHasPublishedIsKeptThoughItsBytesWouldNowDiffer(Release release)
      throws IOException {
    release.restore("inputs", work);
    Job job = HALF_DONE.get(0);
    Path ofJob = release.restore(job.sample(), work).resolve("15.png.turned.png");
    Path ofSink = release.restore(WRITES.get(0).sample(), work).resolve("11.part.png");
    for (Path file : List.of(ofJob, ofSink)) {
      Files.writeString(file, "with no profile");
    }
    assertThat(totals(run(job, job.sample()))).isEqualTo(pinnedTotals(release, job));
    write(WRITES.get(0), WRITES.get(0).sample(), NOTED_KEY);
    assertThat(List.of(ofJob, ofSink))
        .allSatisfy(file -> assertThat(file).hasContent("with no profile"));
  }

  /** The first release had neither streams nor samples. */
  static Stream<Release> sinceStreams() {
    return Release.all().filter(release -> Files.exists(release.folder().resolve("streams")));
  }

  static Stream<Release> numbered() {
    return Release.all().filter(ReleasedOutputsTest::isNumbered);
  }

  /** These wrote no colour profiles, so their files' bytes differ from today's. */
  static Stream<Release> unnumbered() {
    return Release.all().filter(release -> !isNumbered(release));
  }

  /** The releases before 0.1.0 are named for their commits. */
  private static boolean isNumbered(Release release) {
    return release.toString().contains(".");
  }

  private static Stream<Arguments> ofEachRelease(List<?> samples) {
    return pairs(Release.all(), samples);
  }

  private static Stream<Arguments> pairs(Stream<Release> releases, List<?> samples) {
    return releases.flatMap(
        release -> samples.stream().map(sample -> Arguments.of(release, sample)));
  }

  /** Restores a sample and the release's inputs, and returns the sample's folder. */
  private Path withInputs(Release release, String sample) throws IOException {
    release.restore("inputs", work);
    return release.restore(sample, work);
  }

  private static String pinnedTotals(Release release, Job job) throws IOException {
    return release.list(job.sample() + ".totals.txt").get(0);
  }

  static String totals(Outcome outcome) {
    assertThat(outcome.code()).as(outcome.err()).isZero();
    return outcome.out().substring(0, outcome.out().indexOf(';'));
  }

  /** An output's files, members, rows and failed inputs, however these are dealt to its parts. */
  private static List<String> contents(Path output) throws IOException {
    List<String> contents = new ArrayList<>();
    List<String> tables = new ArrayList<>();
    for (String name : tree(output)) {
      Path file = output.resolve(name);
      if (name.matches("_ocellus/.*|_SUCCESS|.*\\.crc")) {
        continue;
      }
      if (name.startsWith("_errors/")) {
        // A later release may word a reason better.
        CommandFixture.find("\"path\":\"(.*?)\",\"reason\":\"[^\"]", Files.readString(file))
            .forEach(path -> contents.add("failed: " + path));
      } else if (name.endsWith(".parquet")) {
        tables.add(file.toString());
      } else if (name.endsWith(".tar")) {
        try (TarFile shard = new TarFile(file)) {
          for (TarArchiveEntry member : shard.getEntries()) {
            contents.add(
                member.getName() + " " + digest(shard.getInputStream(member).readAllBytes()));
          }
        }
      } else {
        contents.add(name + " " + digest(Files.readAllBytes(file)));
      }
    }
    if (!tables.isEmpty()) {
      for (Row row : SPARK.read().parquet(tables.toArray(String[]::new)).collectAsList()) {
        contents.add(
            BASE64_PNG
                .matcher(row.json())
                .replaceAll(png -> digest(Base64.getDecoder().decode(png.group()))));
      }
    }
    assertThat(contents).isNotEmpty();
    return contents.stream().sorted().toList();
  }

  /** A PNG stands for its pixels, since a later release may choose other bytes for them. */
  private static String digest(byte[] file) {
    if (file.length == 0 || file[0] != (byte) 0x89) {
      return DigestUtils.sha256Hex(file);
    }
    Image image = ImageFiles.open(file).decode(DecodeMode.UNCHANGED);
    return image.shape() + DigestUtils.sha256Hex(image.data());
  }
}
