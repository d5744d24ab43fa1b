package io.ocellus.jobs;

import static io.ocellus.jobs.Edges.CAT_EDGES;
import static io.ocellus.jobs.Edges.digest;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ocellus.jobs.stores.Fault;
import io.ocellus.jobs.stores.Store;
import io.ocellus.spark.commit.Earlier;
import io.ocellus.spark.commit.Ledger;
import io.ocellus.spark.commit.Output;
import io.ocellus.spark.commit.PartAttempt;
import io.ocellus.spark.commit.ShardSize;
import io.ocellus.spark.commit.ShardWriter;
import io.ocellus.spark.commit.Totals;
import io.ocellus.spark.commit.Write;
import io.ocellus.spark.files.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.junit.jupiter.api.Test;

/** What the commit protocol promises to writers who meet, and to those who resume. */
class CommitTest extends CommandFixture {
  private static final List<String> FORMATS = List.of("png", "tar");

  private final SparkSession spark = SPARK.newSession();
  private Store store;

  CommitTest() {
    spark.conf().set("spark.sql.shuffle.partitions", 2);
  }

  @OnStores
  void ofTwoWritersEachIsWholeOrRefused(Store.Kind kind) throws Exception {
    store = Store.of(kind, SPARK);
    for (String format : FORMATS) {
      String output = store.place();
      List<CompletableFuture<Void>> writers = new ArrayList<>();
      for (String prefix : List.of("a", "b")) {
        DataFrameWriter<Row> writer = writer(format, prefix, 20, "'x'").mode("append");
        writers.add(
            CompletableFuture.runAsync(
                () -> writer.save(output), work -> new Thread(work).start()));
      }
      int whole = 0;
      for (CompletableFuture<Void> writer : writers) {
        Throwable failure = writer.handle((unused, thrown) -> thrown).get();
        if (failure == null) {
          whole++;
        } else {
          assertThat(failure).hasMessageContaining("another job is writing");
        }
      }
      assertThat(whole).isPositive();
      assertThat(Samples.rows(store, output)).hasSize(1 + 20 * whole);
    }
  }

  @Test
  void aWriterInAnotherJvmHoldsTheFolderWhileItRenewsItsClaim() throws Exception {
    Path claim = Files.createDirectories(out.resolve("_ocellus")).resolve("writer-other");
    Path renewal = Files.writeString(out.resolve("_ocellus/writer-other.alive"), "\n");
    FileTime past = FileTime.fromMillis(System.currentTimeMillis() - 11_000);
    Files.setLastModifiedTime(Files.writeString(claim, "\n"), past);
    DataFrameWriter<Row> writer = writer("png", "a", 2, "'x'").mode("overwrite");
    CompletableFuture<Void> second = CompletableFuture.runAsync(() -> writer.save(out.toString()));
    while (!second.isDone()) {
      Files.writeString(renewal, "\n");
      Thread.sleep(50);
    }
    assertThatThrownBy(second::get).hasMessageContaining("another job is writing");
    assertThat(tree(out)).containsExactly("_ocellus/writer-other", "_ocellus/writer-other.alive");

    Files.setLastModifiedTime(renewal, past);
    writer.mode("append").save(out.toString());
    assertThat(tree(out)).noneMatch(name -> name.contains("writer-"));
    assertThat(out.resolve("a1.txt")).hasContent("x");
  }

  @Test
  void aWriterRenewsItsClaimAndOnceThatIsTakenPublishesNothing() throws IOException {
    for (String format : FORMATS) {
      Path output = work.resolve(format);
      Intruder.hasOusted = false;
      String ousts = "reflect('%s', 'oust', '%s')".formatted(Intruder.class.getName(), output);
      assertThatThrownBy(() -> writer(format, "a", 4, ousts).save(output.toString()))
          .hasMessageContaining("another job has taken over");
      assertThat(tree(output))
          .allMatch(
              name -> name.matches("_ocellus/(layout.txt|columns.json|unfinished/.*|.*begun)"));
    }
  }

  @OnStores
  void theShardsOfAFailedTaskAreNoResults(Store.Kind kind) throws Exception {
    store = Store.of(kind, SPARK);
    for (String again : List.of("append", "resume")) {
      String output = store.place();
      // Each attempt has the rows in another order, and fails at another.
      String attempt = "int(reflect('%s', 'attempt'))".formatted(Intruder.class.getName());
      Dataset<Row> failing =
          spark.sql(
              """
              SELECT concat('a', if(%1$s = 0, id, 19 - id)) AS key,
                if(id < 18 - 8 * %1$s, 'x', raise_error('stop')) AS txt FROM range(0, 20, 1, 1)"""
                  .formatted(attempt));
      assertThatThrownBy(
              () ->
                  failing
                      .write()
                      .format("ocellus")
                      .option("format", "tar")
                      .option("shardSize", 4)
                      .save(output))
          .hasMessageContaining("stop");
      assertThat(Samples.rows(store, output)).doesNotHaveDuplicates();
      writer("tar", "a", 20, "'x'")
          .mode("append")
          .option("resume", again.equals("resume"))
          .save(output);
      assertThat(Samples.rows(store, output)).hasSize(21).doesNotHaveDuplicates();
    }
  }

  @OnStores
  void aTaskThatIsRunAgainLeavesNoShardInTheFoldersOfItsFirstAttempt(Store.Kind kind)
      throws Exception {
    store = Store.of(kind, SPARK);
    String output = store.place();
    // The key 5 is bad only once it is written, which is after the first shards.
    spark
        .sql(
            """
            SELECT if(id = 5 AND attempt = 0, '..', string(id)) AS key, attempt, 'x' AS txt
            FROM (SELECT id, int(reflect('%s', 'attempt')) AS attempt FROM range(0, 6, 1, 1))"""
                .formatted(Intruder.class.getName()))
        .write()
        .format("ocellus")
        .option("format", "tar")
        .option("shardSize", 2)
        .partitionBy("attempt")
        .save(output);
    assertThat(Samples.rows(store, output)).hasSize(7).doesNotHaveDuplicates();
  }

  @OnStores
  void partitionsAreResumedByTheFilesThatAreThere(Store.Kind kind) throws Exception {
    store = Store.of(kind, SPARK);
    for (String format : FORMATS) {
      String output = store.place();
      DataFrameWriter<Row> writer =
          spark
              .sql(
                  "SELECT id AS key, concat('a /', id % 2) AS v, 'x' AS txt FROM range(0, 6, 1, 1)")
              .write()
              .format("ocellus")
              .option("format", format)
              .option("resume", true)
              .partitionBy("v");
      writer.save(output);
      List<String> rows = Samples.rows(store, output);
      assertThat(rows).hasSize(7);
      store.delete(output + "/v=a %2F1");
      assertThat(Samples.rows(store, output)).hasSize(4);
      if (format.equals("tar")) {
        // The keys must then come from the shards.
        store.delete(output + "/_ocellus");
      }
      writer.save(output);
      assertThat(Samples.rows(store, output)).isEqualTo(rows);
    }
  }

  @Test
  void aWriterWhoComesAndGoesWhileAnOverwriteDeletesIsDeletedWhole() throws Exception {
    store = Store.of(Store.Kind.S3, SPARK);
    String output = store.place();
    writer("tar", "old", 4, "'x'").save(output);
    AtomicInteger claims = new AtomicInteger();
    store.traffic.reset(
        request -> {
          // The third claim follows the deletion of the folder.
          if (request.method().equals("PUT")
              && request.path().matches(".*/writer-[^.]*")
              && claims.incrementAndGet() == 3) {
            assertThatCode(() -> writer("tar", "b", 12, "'x'").mode("append").save(output))
                .doesNotThrowAnyException();
          }
          return Fault.NONE;
        });
    writer("tar", "a", 2, "'x'").mode("overwrite").save(output);
    assertThat(claims).hasValueGreaterThan(4);
    assertThat(Samples.rows(store, output)).hasSize(3).noneMatch(row -> row.startsWith("b"));
  }

  @Test
  void aPausedAttemptPublishesNothingOnceAnotherHasTakenOver() throws Exception {
    store = Store.of(Store.Kind.S3, SPARK);
    String output = store.place();
    Configuration conf = spark.sessionState().newHadoopConf();
    // So that the first attempt's driver is the shared one, which outlives its task.
    conf.set("fs.s3a.directory.marker.retention", "keep");
    RDD<InternalRow> rows = spark.range(0, 1, 1, 1).queryExecution().toRdd();
    Write.open(
        spark.sparkContext(),
        new Output(Folder.at(output, conf)),
        Write.Mode.ADD,
        write -> write.run(rows, new int[] {0}, 0, Intruder::pauseAndWake));
    assertThat(Samples.rows(store, output))
        .filteredOn(row -> row.contains(".txt"))
        .extracting(row -> row.split(" ", 2)[0])
        .containsExactly("new0.txt", "new1.txt");
  }

  @OnStores.Remote
  void namesThatAreNoTextStayApart(Store.Kind kind) throws Exception {
    store = Store.of(kind, SPARK);
    Files.write(named(in, "caf%E8.jpg"), Samples.jpeg(1, 24));
    Files.write(named(in, "caf%E9.jpg"), Samples.jpeg(2, 24));
    String output = store.place();
    assertThat(ocellus("canny", in, output).out()).startsWith("3 outputs");
    assertThat(store.files(output)).containsKeys("caf%E8.jpg.png", "caf%E9.jpg.png");
    assertThat(ocellus("canny", in, output, "--resume").out()).contains("finished before");
  }

  @OnStores
  void theSinkResumesByTheFilesThatAreThere(Store.Kind kind) throws Exception {
    store = Store.of(kind, SPARK);
    for (String format : FORMATS) {
      String output = store.place();
      writer(format, "a.", 2, "'x'").save(output);
      writer(format, "b", 18, "'x'").mode("append").save(output);
      List<String> rows = Samples.rows(store, output);
      assertThat(rows).hasSize(21);

      store.delete(output + (format.equals("tar") ? "/part-001-00000-001.tar" : "/b5.txt"));
      Set<String> pages = store.files(output + "/_ocellus/rows").keySet();
      writer(format, "b", 18, "'x'").option("resume", true).save(output);
      Map<String, byte[]> added = store.files(output + "/_ocellus/rows");
      added.keySet().removeAll(pages);
      assertThat(added.values().stream().flatMap(page -> new String(page, UTF_8).lines()))
          .filteredOn(line -> line.startsWith("["))
          .hasSize(format.equals("tar") ? 4 : 1);
      assertThat(Samples.rows(store, output)).isEqualTo(rows);

      store.delete(output + "/_ocellus");
      String other = FORMATS.get(1 - FORMATS.indexOf(format));
      assertThatThrownBy(() -> writer(other, "b", 18, "'x'").option("resume", true).save(output))
          .hasMessageContaining("the same format");
      writer(format, "b", 18, "'x'").option("resume", true).save(output);
      store.delete(output + "/_ocellus");
      writer(format, "a.", 2, "'x'").option("resume", true).save(output);
      assertThat(Samples.rows(store, output)).isEqualTo(rows);
    }
  }

  @OnStores
  void anAppendReplacesNoFile(Store.Kind kind) throws Exception {
    store = Store.of(kind, SPARK);
    String output = store.place();
    writer("png", "a", 2, "'old'").save(output);
    assertThatThrownBy(() -> writer("png", "a", 2, "'new'").mode("append").save(output))
        .hasMessageContaining("two rows have the name");
    assertThat(store.files(output).get("a1.txt")).asString().isEqualTo("old");

    assertThatThrownBy(
            () ->
                spark
                    .sql("SELECT 'k' AS key, id AS txt FROM range(0, 2, 1, 2)")
                    .write()
                    .format("ocellus")
                    .mode("overwrite")
                    .save(output))
        .hasMessageContaining("two rows have the name");
    assertThat(store.files(output)).doesNotContainKeys("_SUCCESS", "a1.txt");
  }

  @OnStores
  void aJobWritesAgainWhatHasGoneMissing(Store.Kind kind) throws Exception {
    store = Store.of(kind, SPARK);
    String input = Samples.folder(store, 12);
    String output = store.place();
    Object[] job = {
      "run",
      input,
      output,
      "--resume",
      "--expr",
      "img_gray(content) AS png",
      "--where",
      Checkpoint.SQL
    };
    Checkpoint.reset("2/8.jpg");
    assertThat(ocellus(job).code()).isEqualTo(1);
    store.delete(output + "/0/0.jpg.png");
    Checkpoint.reset();
    assertThat(ocellus(job).out()).startsWith("12 outputs");
    assertThat(Checkpoint.passed()).contains("0/0.jpg").doesNotContain("1/1.jpg");
    Map<String, String> whole = Samples.digests(store, output);
    assertThat(whole).hasSize(13);
    store.put(output + "/README.md", new byte[1]);
    assertThat(ocellus(job).out()).contains("finished before");
    store.delete(output + "/README.md");

    store.delete(output + "/1/4.jpg.png");
    assertThat(ocellus(job).err()).contains("no longer has the very files");
    assertThat(Samples.digests(store, output)).isEqualTo(whole);
  }

  @Test
  void badFilesCanBeMendedOneAfterTheOther() throws IOException {
    for (int i = 0; i < 9; i++) {
      Files.write(in.resolve(i + ".jpg"), i % 4 == 1 ? new byte[3] : Samples.jpeg(i, 24));
    }
    assertThat(ocellus("canny", in, out).out()).startsWith("8 outputs + 2 errors");
    assertRefused("needs --resume", "canny", in, out, "--retry-errors");

    Files.write(in.resolve("1.jpg"), Samples.jpeg(1, 400));
    assertRefused("needs the same input", "canny", in, out, "--resume");
    assertThat(ocellus("canny", in, out, "--resume", "--retry-errors").out())
        .startsWith("9 outputs + 1 errors");
    assertThat(errors()).singleElement().asString().startsWith("5.jpg");

    Files.write(in.resolve("5.jpg"), Files.readAllBytes(CAT));
    assertThat(ocellus("canny", in, out, "--resume", "--retry-errors").out())
        .startsWith("10 outputs + 0 errors");
    assertThat(tree(out)).hasSize(11);
    assertThat(digest(Files.readAllBytes(out.resolve("5.jpg.png")))).isEqualTo(CAT_EDGES);
    assertThat(ocellus("canny", in, out, "--resume").out()).contains("finished before");

    for (Path changed : List.of(in.resolve("0.jpg"), in.resolve("5.jpg"))) {
      FileTime before = Files.getLastModifiedTime(changed);
      Files.setLastModifiedTime(changed, FileTime.from(1, TimeUnit.DAYS));
      assertRefused("needs the same input", "canny", in, out, "--resume", "--retry-errors");
      Files.setLastModifiedTime(changed, before);
    }
  }

  private DataFrameWriter<Row> writer(String format, String prefix, int rows, String text) {
    return spark
        .sql(
            "SELECT concat('%s', id) AS key, %s AS txt FROM range(0, %d, 1, 2)"
                .formatted(prefix, text, rows))
        .write()
        .format("ocellus")
        .option("format", format)
        .option("shardSize", 4);
  }

  /** What the tests' queries call. */
  public static final class Intruder {
    static volatile boolean hasOusted;
    private static volatile ShardWriter paused;

    private Intruder() {}

    /** Waits for a renewal, and then does what a writer does who takes another for dead. */
    public static synchronized String oust(String output) throws Exception {
      for (int tries = 0; !hasOusted; tries++) {
        assertThat(tries).as("waits for a renewal").isLessThan(600);
        Thread.sleep(50);
        for (String name : Path.of(output, "_ocellus").toFile().list()) {
          if (name.endsWith(".alive")) {
            Files.delete(Path.of(output, "_ocellus", name.replace(".alive", "")));
            hasOusted = true;
          }
        }
      }
      return "x";
    }

    /** The first attempt is lost with a shard in hand, and goes on once the second has written. */
    static Totals pauseAndWake(PartAttempt part, Iterator<InternalRow> unused) throws IOException {
      ShardWriter shards =
          new ShardWriter(part, Ledger.part(0, 0), ShardSize.parse("1"), Earlier.MUST_BE_EQUAL);
      Map<String, byte[]> files = Map.of(".txt", new byte[1]);
      if (attempt() == 0) {
        shards.write("old0", "old0", files, reason -> {});
        shards.finish();
        paused = shards;
        throw new IOException("lost");
      }
      shards.write("new0", "new0", files, reason -> {});
      shards.write("new1", "new1", files, reason -> {});
      shards.finish();
      paused.write("old1", "old1", files, reason -> {});
      assertThatThrownBy(paused::finish).hasMessageContaining("a later attempt has taken over");
      return Totals.NONE;
    }

    public static int attempt() {
      return TaskContext.get().attemptNumber();
    }
  }
}
