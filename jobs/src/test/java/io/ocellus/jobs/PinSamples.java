package io.ocellus.jobs;

import static io.ocellus.jobs.CommandFixture.SPARK;
import static io.ocellus.jobs.ReleasedOutputsTest.totals;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Output;
import io.ocellus.testing.WebServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Writes a release's samples of stored data. Only bin/pin-release runs it. */
@Timeout(300)
class PinSamples extends SampleFixture {
  /** For each input, rows in the middle of two parts. */
  private static final Map<String, String[]> STOPS =
      Map.of(
          "folder", new String[] {"05.png", "11.png"},
          "shards", new String[] {"05", "13"},
          "table", new String[] {"05.png", "13.png"},
          "mixed", new String[] {"05.png", "11.png"});

  private final Release release = Release.beingPinned();
  private final WebServer site = new WebServer("127.0.0.1");

  @AfterEach
  void stop() {
    site.close();
  }

  @Test
  void objects() throws IOException {
    Kryo kryo = ReleasedKryoTest.kryo();
    try (Output out = new Output(Files.newOutputStream(release.folder().resolve("objects.kryo")))) {
      ReleasedKryoTest.OBJECTS.forEach(object -> kryo.writeClassAndObject(out, object));
      assertThat(out.total()).isPositive();
    }
  }

  @Test
  void outputs(@TempDir Path scratch) throws Exception {
    makeInputs(scratch.resolve("inputs"));
    makeLists(scratch.resolve("inputs"));
    release.saveSample("inputs", scratch);
    release.restore("inputs", work);
    // The tests run with other values, so a resumed job must take these from its sample.
    SPARK.sparkContext().conf().set("spark.default.parallelism", "3");
    SPARK.sparkContext().conf().set("spark.sql.files.maxPartitionBytes", "1m");
    for (Job job :
        Stream.of(FINISHED, NEWER_JOBS, List.of(FETCHED)).flatMap(List::stream).toList()) {
      String totals = totals(run(job, job.sample()));
      release.saveSample(job.sample(), work);
      release.saveList(job.sample() + ".totals.txt", List.of(totals));
    }
    for (Job job : HALF_DONE) {
      breakOff(job);
    }
    for (Write write : WRITES) {
      breakOff(write);
    }
    for (Write write : NEWER_WRITES) {
      breakOff(write);
    }
    breakOff(AMONG_OTHERS);
    for (String format : STREAMS) {
      breakOffStream(format);
    }
    for (Map.Entry<String, String> write : DOTTED.entrySet()) {
      writeDotted(write.getValue(), write.getKey(), "key < 'c'");
      release.saveSample(write.getKey(), work);
      release.saveList(write.getKey() + ".keys.txt", keys(write.getKey()));
    }
  }

  private void breakOff(Job job) throws IOException, InterruptedException {
    Checkpoint.reset(STOPS.get(job.input()));
    assertThat(run(job, job.sample()).code()).isEqualTo(1);
    Set<String> done = Checkpoint.passed();
    saveBroken(job.sample());
    assertThat(work.resolve(job.sample()).resolve("_errors")).isNotEmptyDirectory();

    Checkpoint.reset();
    release.saveList(job.sample() + ".totals.txt", List.of(totals(run(job, job.sample()))));
    done.removeAll(Checkpoint.passed());
    release.saveList(job.sample() + ".done.txt", done);
  }

  /** The second and the fourth task fail at their last rows. */
  private void breakOff(Write write) throws IOException, InterruptedException {
    Checkpoint.reset("5", "11");
    assertThatThrownBy(() -> write(write, write.sample(), NOTED_KEY))
        .hasStackTraceContaining("stopped at");
    List<String> done = List.of("0", "1", "2", "6", "7", "8");
    if (write.format().equals("png")) {
      // As if the third task had been killed between publishing its files and its page.
      Files.delete(work.resolve(write.sample()).resolve("_ocellus/rows/part-000-00002.jsonl"));
      done = done.subList(0, 3);
    } else if (!write.isPartitioned()) {
      // As if the third task had been killed between publishing its two shards.
      Files.move(
          work.resolve(write.sample()).resolve("part-000-00002-001.tar"), leftover(write.sample()));
      done = done.subList(0, 5);
    }
    saveBroken(write.sample());
    release.saveList(write.sample() + ".done.txt", done);
  }

  /** The first batch is whole, and the second lacks its last file. */
  private void breakOffStream(String format) throws IOException {
    String sample = "streams/" + format;
    assertThatThrownBy(() -> stream(format, sample, "if(key = '11.png', raise_error('stop'), key)"))
        .hasStackTraceContaining("stop");
    release.saveSample(sample, work);
  }

  private void saveBroken(String sample) throws IOException, InterruptedException {
    while (Stream.of(SPARK.sparkContext().statusTracker().getExecutorInfos())
        .anyMatch(executor -> executor.numRunningTasks() > 0)) {
      Thread.sleep(100);
    }
    // A kill leaves a file half written, which an exception does not.
    Files.write(leftover(sample), new byte[] {(byte) 0x89, 'P', 'N'});
    release.saveSample(sample, work);
  }

  private Path leftover(String sample) {
    return work.resolve(sample).resolve("_ocellus/unfinished/" + UUID.randomUUID());
  }

  private void makeLists(Path inputs) throws IOException {
    byte[] picture = Files.readAllBytes(inputs.resolve("folder/00.png"));
    String url = site.page("/00.png", WebServer.reply(200, picture));
    Files.write(
        inputs.resolve("urls.csv"), List.of("url,caption", url + ",one", ",two", url + "?3,three"));
    Files.write(
        inputs.resolve("paths.txt"),
        Stream.of("00", "02", "03").map(key -> MOUNT + "/inputs/folder/" + key + ".png").toList());
  }

  /** Sixteen small files in four tasks, of which 02 and 14 are bad, in each kind of input. */
  private static void makeInputs(Path inputs) throws IOException {
    Dataset<Row> photo = CommandFixture.photo();
    Dataset<Row> files =
        photo
            .sparkSession()
            .range(0, 16, 1, 4)
            .crossJoin(photo.hint("broadcast"))
            .selectExpr(
                "format_string('%02d', id) AS key",
                "if(id IN (2, 14), X'00', img_encode(img_resize(img_gray(content), 28 - id, 5))) AS png");
    files.write().format("ocellus").save(inputs + "/folder");
    Files.writeString(inputs.resolve("folder/notes.txt"), "skipped\n");
    files
        .selectExpr("*", "key AS txt")
        .write()
        .format("ocellus")
        .option("format", "tar")
        .save(inputs + "/shards");
    files
        .selectExpr("concat(key, '.png') AS key", "png AS content")
        .write()
        .parquet(inputs + "/table");
    for (String name : CommandFixture.tree(inputs)) {
      if (name.contains("/_")) {
        Files.delete(inputs.resolve(name));
      }
    }
    Path picture = inputs.resolve("folder/00.png");
    Path dotted = Files.createDirectory(inputs.resolve("dotted"));
    for (String key : List.of("a.1", "b%25", "b%2E2", "c.3")) {
      Files.copy(picture, dotted.resolve(key + ".png"));
    }
    Path mixed = inputs.resolve("mixed");
    FileUtils.copyDirectory(inputs.resolve("folder").toFile(), mixed.toFile());
    Files.copy(picture, mixed.resolve("00.png._COPYING_"));
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(mixed.resolve("03.zip")))) {
      zip.putNextEntry(new ZipEntry("zipped.png"));
      Files.copy(picture, zip);
    }
  }
}
