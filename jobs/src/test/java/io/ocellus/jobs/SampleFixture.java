package io.ocellus.jobs;

import static io.ocellus.jobs.CommandFixture.SPARK;
import static org.apache.spark.sql.functions.lit;

import io.ocellus.jobs.CommandFixture.Outcome;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The jobs and writes that a release left as samples, in a folder with a fixed address. */
abstract class SampleFixture {
  /** A table's fingerprint holds its full paths, so they must be the same on every machine. */
  static final String MOUNT = "viewfs://release/work";

  enum Place {
    LOCAL,
    HADOOP
  }

  /** Its sample is the output {@code jobs/NAME}, and its input is {@code inputs/INPUT}. */
  record Job(String name, Place place, String command, String input, List<String> options) {
    static Job run(String name, Place place, String input, String format) {
      return new Job(
          name,
          place,
          "run",
          input,
          List.of(
              "--format", format,
              "--expr", "img_flip(content, 'both') AS turned",
              "--expr", "img_info(content).width AS width",
              "--keep", "key",
              "--where", Checkpoint.SQL + " AND key NOT LIKE '01%'"));
    }

    String sample() {
      return "jobs/" + name;
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** Its sample is an output in {@code sinks}. */
  record Write(String format, Place place, boolean isPartitioned) {
    String sample() {
      return "sinks/" + (isPartitioned ? "partitioned-" : "") + format;
    }
  }

  static final List<Job> FINISHED =
      List.of(
          new Job("finished-canny", Place.LOCAL, "canny", "folder", List.of()),
          new Job(
              "finished-pyramid",
              Place.HADOOP,
              "pyramid",
              "shards",
              List.of("--levels", "2", "--format", "tar")));

  /** Its only error is a row with no URL, so that a resume needs no server. */
  static final Job FETCHED =
      new Job(
          "finished-fetch",
          Place.HADOOP,
          "fetch",
          "urls.csv",
          List.of("--size", "16", "--allow", "127.0.0.1"));

  /** Finished jobs of which only releases from 0.1.0 on have samples. */
  static final List<Job> NEWER_JOBS =
      List.of(
          new Job("finished-resize", Place.HADOOP, "resize", "paths.txt", List.of("--size", "16")),
          new Job("finished-tiles", Place.LOCAL, "canny", "folder", List.of("--tile", "16")),
          new Job("finished-tiff", Place.LOCAL, "canny", "folder", List.of("--format", "tiff")));

  static final List<Job> HALF_DONE =
      List.of(
          Job.run("folder-to-png", Place.LOCAL, "folder", "png"),
          Job.run("folder-to-tar", Place.HADOOP, "folder", "tar"),
          Job.run("shards-to-tar", Place.LOCAL, "shards", "tar"),
          Job.run("table-to-parquet", Place.HADOOP, "table", "parquet"));

  static final List<Write> WRITES =
      List.of(new Write("png", Place.LOCAL, false), new Write("tar", Place.HADOOP, false));

  static final List<Write> NEWER_WRITES =
      List.of(new Write("png", Place.HADOOP, true), new Write("tar", Place.LOCAL, true));

  /** A caption that is its row's key. A resume must give the same expression as the first write. */
  static final String NOTED_KEY = "checkpoint(key)";

  static final List<String> STREAMS = List.of("png", "tar");

  /** The source's own column of keys, and one that is computed from it, by their samples. */
  static final Map<String, String> DOTTED =
      Map.of("sinks/own-keys", "key", "sinks/computed-keys", "concat('x', key) AS key");

  /** Its input has files that later releases take for litter and for shards. */
  static final Job AMONG_OTHERS = Job.run("mixed-to-png", Place.LOCAL, "mixed", "png");

  @TempDir Path work;

  @BeforeEach
  void mount() {
    hadoop().set("fs.viewfs.mounttable.release.link./work", work.toUri().toString());
    Checkpoint.reset();
  }

  /** Hadoop would keep this test's folder for the next. */
  @AfterEach
  void unmount() throws IOException {
    FileSystem.get(URI.create(MOUNT), hadoop()).close();
  }

  Outcome run(Job job, String output, String... more) {
    return CommandFixture.ocellus(
        Stream.concat(
                Stream.of(
                    job.command(),
                    address(job.place(), "inputs/" + job.input()),
                    address(job.place(), output),
                    "--resume",
                    "--device",
                    "java"),
                Stream.concat(job.options().stream(), Stream.of(more)))
            .toArray());
  }

  /** Writes the keys 0 to 11 in four tasks, with {@code text} as SQL for each row's caption. */
  void write(Write write, String output, String text) throws IOException {
    SparkSession spark = CommandFixture.photo().sparkSession();
    String[] half = {"half"};
    // Unlike reflect, a UDF is deterministic, so Spark may skip it for a row that is not needed.
    spark
        .udf()
        .register("checkpoint", (UDF1<String, String>) Checkpoint::pass, DataTypes.StringType);
    spark
        .range(0, 12, 1, 4)
        .selectExpr("id", "string(id) AS key")
        .withColumn("content", lit(Files.readAllBytes(work.resolve("inputs/folder/00.png"))))
        .selectExpr(
            "key", "img_crop(content, 0, 0, 1 + id, 4) AS part", text + " AS txt", "id % 2 AS half")
        .drop(write.isPartitioned() ? new String[0] : half)
        .write()
        .partitionBy(write.isPartitioned() ? half : new String[0])
        .format("ocellus")
        .option("format", write.format())
        .option("shardSize", 2)
        .option("resume", true)
        .save(address(write.place(), output));
  }

  /** Streams the folder's files, six to a batch, with {@code text} as SQL for each caption. */
  void stream(String format, String output, String text) throws Exception {
    SPARK
        .readStream()
        .format("ocellus")
        .option("maxFilesPerTrigger", 6)
        .option("unchangedFor", 0)
        .load(work + "/inputs/folder")
        .selectExpr("left(key, 2) AS key", "content AS png", text + " AS txt")
        .writeStream()
        .format("ocellus")
        .option("format", format)
        .option("checkpointLocation", work + "/" + output + "/checkpoint")
        .trigger(Trigger.AvailableNow())
        .start(work + "/" + output + "/out")
        .awaitTermination();
  }

  /** Resumes a write to shards of the samples of {@code inputs/dotted} that meet a condition. */
  void writeDotted(String key, String output, String condition) {
    SPARK
        .read()
        .format("ocellus")
        .option("samples", true)
        .load(work + "/inputs/dotted")
        .where(condition)
        .selectExpr(key, "files")
        .coalesce(1)
        .write()
        .format("ocellus")
        .option("format", "tar")
        .option("resume", true)
        .save(work + "/" + output);
  }

  /** The keys of a folder of shards, as files and as samples. */
  List<String> keys(String folder) {
    return Stream.of(false, true)
        .flatMap(
            samples ->
                SPARK
                    .read()
                    .format("ocellus")
                    .option("samples", samples)
                    .load(work + "/" + folder)
                    .select("key")
                    .collectAsList()
                    .stream()
                    .map(row -> (samples ? "sample " : "file ") + row.getString(0)))
        .sorted()
        .toList();
  }

  private String address(Place place, String name) {
    return (place == Place.LOCAL ? work : MOUNT) + "/" + name;
  }

  private static Configuration hadoop() {
    return SPARK.sparkContext().hadoopConfiguration();
  }
}
