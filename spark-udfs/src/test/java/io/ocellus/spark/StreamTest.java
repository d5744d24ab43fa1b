package io.ocellus.spark;

import static io.ocellus.spark.Trees.files;
import static io.ocellus.spark.Trees.lines;
import static io.ocellus.spark.Trees.put;
import static io.ocellus.spark.Trees.putNamed;
import static io.ocellus.spark.Trees.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class StreamTest {
  private final SparkSession spark = Sessions.on("java");
  @TempDir Path work;

  @Test
  void aFolderThatFillsUpIsWrittenOnceAcrossRestartsAndRepeatedBatches() throws Exception {
    putNamed(work, "in/a.jpg", "in/a.txt", "in/b.1.jpg", "in/b.1.txt", "a.jpg", "a.cls");
    DataStreamWriter<Row> toShards =
        writer(reader().option("samples", true).option("maxFilesPerTrigger", 1), "key", "files")
            .option("format", "tar")
            .trigger(Trigger.AvailableNow());
    toShards.start().awaitTermination();
    assertThat(files(work.resolve("out")))
        .containsExactly("_SUCCESS", "part-000-00000-000.tar", "part-001-00000-000.tar");

    // As if the driver had died after the sink's commit, and before Spark's own.
    Files.delete(work.resolve("checkpoint/commits/1"));
    Files.deleteIfExists(work.resolve("checkpoint/commits/.1.crc"));
    Files.delete(work.resolve("out/_SUCCESS"));
    run(work, "tar", "-cf", "in/0.tar", "a.jpg", "a.cls");
    toShards.start().awaitTermination();

    assertThat(files(work.resolve("out"))).hasSize(4).contains("_SUCCESS");
    assertThat(samples()).containsExactlyInAnyOrder("a jpg txt", "b.1 jpg txt", "0.tar/a cls jpg");
  }

  @Test
  void aBatchThatFailedHalfwayIsRunAgainWithTheSameFiles() throws Exception {
    putNamed(work, "in/a.jpg", "in/b.jpg");
    // The second part fails once the first has committed.
    String failing =
        "if(key = 'a.jpg', content, binary(string(assert_true(java_method('%s', 'awaitFile', '%s') = '', 'broken'))))"
            .formatted(
                StreamTest.Await.class.getName(), work + "/out/_ocellus/rows/part-000-00000.jsonl");
    StreamingQuery first =
        writer(reader(), "key", failing + " AS raw").option("format", "tar").start();
    assertThatThrownBy(first::awaitTermination).hasStackTraceContaining("broken");
    assertThat(files(work.resolve("out"))).containsExactly("part-000-00000-000.tar");

    putNamed(work, "in/c.jpg");
    StreamingQuery second =
        writer(reader(), "key", "content AS raw").option("format", "tar").start();
    second.processAllAvailable();
    second.stop();
    assertThat(files(work.resolve("out")))
        .containsExactly(
            "_SUCCESS",
            "part-000-00000-000.tar",
            "part-000-00001-000.tar",
            "part-001-00000-000.tar");
    assertThat(samples()).containsExactly("a.jpg raw", "b.jpg raw", "c.jpg raw");
  }

  @Test
  void eachBatchAddsShardsToTheFoldersOfItsValues() throws Exception {
    putNamed(work, "in/a1.jpg", "in/a2.jpg");
    writer(
            reader().option("maxFilesPerTrigger", 1),
            "key",
            "content AS raw",
            "left(key, 1) AS letter")
        .option("format", "tar")
        .partitionBy("letter")
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    assertThat(files(work.resolve("out")))
        .containsExactly(
            "_SUCCESS", "letter=a/part-000-00000-000.tar", "letter=a/part-001-00000-000.tar");
  }

  @Test
  void aRunningStreamComputesImagesAndTellsOfBadFiles() throws Exception {
    Files.createDirectory(work.resolve("in"));
    // Spark 3.5 gives a stream no hidden columns.
    String error = spark.version().startsWith("3") ? "nvl2(content, NULL, 'the rest')" : "_error";
    StreamingQuery query =
        writer(reader(), "key", "try_img(img_resize(content, 9, 7)) AS png", error + " AS txt")
            .start();
    try {
      query.processAllAvailable();
      put(work, "new/cat.jpg", Sessions.sample("chelsea"));
      Files.createSymbolicLink(work.resolve("new/gone.jpg"), work.resolve("nowhere"));
      putNamed(work, "new/cut.tar");
      Files.move(work.resolve("new"), work.resolve("in/new"));
      query.processAllAvailable();
    } finally {
      query.stop();
    }
    assertThat(files(work.resolve("out")))
        .containsExactly("_SUCCESS", "new/cat.jpg.png", "new/cut.tar.txt");
    assertThat(work.resolve("out/new/cut.tar.txt")).content().startsWith("the rest");
  }

  @Test
  void aRestartOnAnotherFolderReadsItsFilesOfTheSameNames() throws Exception {
    putNamed(work, "in/1/a.jpg", "in/2/a.jpg");
    for (String folder : List.of("/in/1", "/in/2", "/in/*")) {
      reader()
          .load(work + folder)
          .selectExpr("substring_index(path, '/', -2) AS key", "content AS raw")
          .writeStream()
          .format("ocellus")
          .option("checkpointLocation", work + "/checkpoint")
          .trigger(Trigger.AvailableNow())
          .start(work + "/out")
          .awaitTermination();
    }
    assertThat(files(work.resolve("out")))
        .containsExactly("1/a.jpg.raw", "2/a.jpg.raw", "_SUCCESS");
  }

  @Test
  void availableNowWaitsForAPhotoThatIsBeingCopiedAndForItsCaption() throws Exception {
    byte[] cat = Sessions.sample("chelsea");
    put(work, "in/a.jpg", Arrays.copyOf(cat, 1000));
    putNamed(work, "in/b.jpg._COPYING_");
    DataStreamReader byDefault = spark.readStream().format("ocellus").option("samples", true);
    StreamingQuery query =
        writer(byDefault, "key", "files")
            .option("format", "tar")
            .trigger(Trigger.AvailableNow())
            .start();
    while (query.isActive() && !isSettling()) {
      Thread.sleep(10);
    }
    put(work, "in/a.jpg", cat);
    putNamed(work, "in/a.txt", "in/late.jpg");
    query.awaitTermination();
    assertThat(samples()).containsExactly("a jpg txt");
    assertThat(spark.read().format("ocellus").load(work + "/out").first().<byte[]>getAs("content"))
        .isEqualTo(cat);
  }

  @Test
  void aSampleWaitsForItsUnfinishedCopy() throws Exception {
    putNamed(work, "in/a.txt", "in/a.jpg._COPYING_");
    DataStreamReader samples = reader().option("samples", true).option("unchangedFor", "1s");
    StreamingQuery query = writer(samples, "key", "files").option("format", "tar").start();
    while (query.isActive() && !isSettling()) {
      Thread.sleep(10);
    }
    for (int bytes = 0; bytes < 100; bytes++) {
      put(work, "in/a.jpg._COPYING_", new byte[bytes]);
      Thread.sleep(20);
    }
    Files.move(work.resolve("in/a.jpg._COPYING_"), work.resolve("in/a.jpg"));
    // The trigger that is under way may end with nothing.
    for (int triggers = 0; triggers < 2; triggers++) {
      query.processAllAvailable();
    }
    query.stop();
    assertThat(samples()).containsExactly("a jpg txt");
  }

  @Test
  void anOutputAndACheckpointInsideTheInputAreNoInput() throws Exception {
    for (String kind : List.of("ocellus", "foreachBatch", "orc")) {
      String in = work + "/" + kind;
      putNamed(Path.of(in), "a.jpg");
      DataStreamWriter<Row> writer =
          reader()
              .option("unchangedFor", "20ms")
              .load(in)
              .selectExpr("key", "content AS jpg")
              .writeStream()
              .option("checkpointLocation", in + "/checkpoint");
      VoidFunction2<Dataset<Row>, Long> append =
          (rows, batch) -> rows.write().format("ocellus").mode("append").save(in + "/out");
      for (int run = 0; run < 2; run++) {
        StreamingQuery query =
            kind.equals("foreachBatch")
                ? writer.foreachBatch(append).start()
                : writer.format(kind).start(in + "/out");
        assertTimeoutPreemptively(Duration.ofMinutes(1), query::processAllAvailable);
        query.stop();
      }
      assertThat(files(Path.of(in, "checkpoint/sources"))).containsExactly("0/0.json");
    }
    putNamed(work, "in/a.jpg");
    assertThatThrownBy(
            () ->
                writer(reader(), "key", "content")
                    .option("path", work + "/in")
                    .start()
                    .awaitTermination())
        .hasMessageContaining("which it reads");
  }

  @Test
  void aBatchOfBadFilesStopsOnlyAStreamThatHasNotAskedToGoOn() throws Exception {
    putNamed(work, "in/cut.tar");
    assertThatThrownBy(
            () -> writer(reader(), "key", "img_gray(content) AS png").start().awaitTermination())
        .hasMessageContaining("Cannot read");
    writer(reader(), "key", "try_img(img_gray(content)) AS png")
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    assertThat(files(work.resolve("out"))).containsExactly("_SUCCESS");
  }

  private static boolean isSettling() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(
            call ->
                call.getClassName().endsWith(".Settling") && call.getMethodName().equals("await"));
  }

  @Test
  void theSinkRefusesWhatItCannotDo() throws Exception {
    assertThatThrownBy(() -> writer(reader(), "key", "content").outputMode("update").start())
        .hasMessageContaining("can only append");
    putNamed(work, "in/a.jpg");
    StreamingQuery random =
        writer(reader(), "key", "content", "rand() < 2 AS dice").partitionBy("dice").start();
    assertThatThrownBy(random::awaitTermination).hasMessageContaining("'dice' is random");
  }

  /** For SQL's {@code java_method}. */
  public static final class Await {
    private Await() {}

    public static boolean awaitFile(String path) throws InterruptedException {
      for (int i = 0; i < 3000 && !Files.exists(Path.of(path)); i++) {
        Thread.sleep(10);
      }
      return Files.exists(Path.of(path));
    }
  }

  private DataStreamReader reader() {
    return spark.readStream().format("ocellus").option("unchangedFor", 0);
  }

  private DataStreamWriter<Row> writer(DataStreamReader reader, String... columns) {
    return reader
        .load(work + "/in")
        .selectExpr(columns)
        .writeStream()
        .format("ocellus")
        .option("checkpointLocation", work + "/checkpoint")
        .option("path", work + "/out");
  }

  private List<String> samples() {
    return lines(
        spark.read().format("ocellus").option("samples", true).load(work + "/out"),
        "concat_ws(' ', key, map_keys(files))");
  }
}
