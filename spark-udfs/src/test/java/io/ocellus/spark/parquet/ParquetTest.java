package io.ocellus.spark.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.ocellus.spark.Sessions;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Our reader and our sizes, with Spark's own reader as the oracle. */
class ParquetTest {
  private static final StructType SCHEMA =
      StructType.fromDDL(
          "id int, content binary, note string, image struct<bytes: binary, path: string>,"
              + " deep struct<inner: struct<only: binary>, tags: array<string>>, part int");
  private static final List<String> COLUMNS =
      List.of(
          "*",
          "content",
          "note, image, id",
          "image.bytes, part",
          "deep, content",
          "deep.inner, image.path, content, place");
  private static final List<String> CONDITIONS =
      List.of(
          "true",
          "id >= 70 AND id < 110 OR id = 190",
          "content IS NOT NULL",
          "content IS NULL OR id < 5",
          "part = 1 AND image.path > '5'",
          "content > X'80'",
          "deep.inner IS NULL");

  private final SparkSession ours = Sessions.on("java");
  private final SparkSession sparks = Sessions.on("java");

  ParquetTest() {
    sparks.conf().set("spark.ocellus.parquet", false);
  }

  @Test
  void anyTableReadsAsSparkReadsIt(@TempDir Path work) {
    for (int seed = 0; seed < Integer.getInteger("tables", 6); seed++) {
      Random random = new Random(seed * 7919L);
      String folder = work.resolve("table" + seed).toString();
      String codec = List.of("none", "snappy", "zstd", "snappy", "gzip", "zstd").get(seed % 6);
      boolean isVersion2 = seed % 3 == 2;
      boolean repeats = isVersion2 || random.nextBoolean();
      table(random, 200, repeats)
          .write()
          .option("compression", codec)
          .option("parquet.writer.version", isVersion2 ? "v2" : "v1")
          .option("parquet.enable.dictionary", isVersion2 || random.nextBoolean())
          // Spark's second version falls back from a dictionary to deltas, which we do not read.
          .option(
              "parquet.dictionary.page.size",
              1 << (isVersion2 ? 22 : pick(random, List.of(15, 22))))
          .option("parquet.page.size", 1 << pick(random, List.of(6, 15, 24)))
          .option("parquet.block.size", 1 << pick(random, List.of(18, 24)))
          .partitionBy("part")
          .parquet(folder);
      for (int query = 0; query < 4; query++) {
        String sql =
            "SELECT %s FROM t WHERE %s".formatted(pick(random, COLUMNS), pick(random, CONDITIONS));
        long splitBytes = 1L << pick(random, List.of(19, 27));
        assertThat(rows(ours, folder, sql, splitBytes))
            .as("seed %d: %s", seed, sql)
            .isEqualTo(rows(sparks, folder, sql, splitBytes));
      }
      assertThat(batches(ours, folder, "content"))
          .as("seed %d", seed)
          .allMatch(batch -> batch.isOurs() != codec.equals("gzip"));
    }
  }

  @Test
  void batchesAndRowGroupsAreSizedInBytesUnlessTheUserHasSizes(@TempDir Path work) {
    String folder = work.resolve("large").toString();
    String megabyte = "cast(repeat(md5(string(id)), 32768) AS binary)";
    Dataset<Row> table =
        ours.range(0, 40, 1, 1)
            .selectExpr("id", megabyte + " AS content", "array(%s) AS list".formatted(megabyte));
    table.write().option("compression", "none").parquet(folder);

    assertThat(
            sparks
                .read()
                .parquet(folder)
                .where("content = (SELECT binary(repeat(md5('7'), 32768)))")
                .count())
        .isOne();
    assertThat(
            sparks.read().parquet(folder).where("content > X'00' AND content IS NOT NULL").count())
        .isEqualTo(40);
    assertThat(groups(folder)).hasSizeGreaterThan(4).allMatch(rows -> rows <= 9);
    assertThat(batches(ours, folder, "content", "id"))
        .contains(new Batch(4, true))
        .allMatch(batch -> batch.rows() <= 4);
    assertThat(batches(ours, folder, "list")).allMatch(batch -> batch.rows() <= 4);
    assertThat(batches(sparks, folder, "content")).noneMatch(Batch::isOurs);
    String sql = "SELECT id, md5(content), md5(list[0]) FROM t";
    assertThat(rows(ours, folder, sql, 1 << 30)).isEqualTo(rows(sparks, folder, sql, 1 << 30));

    table.write().option("parquet.block.size", 1 << 30).mode("overwrite").parquet(folder);
    assertThat(groups(folder)).containsExactly(40L);
    ours.conf().set("spark.sql.parquet.columnarReaderBatchSize", 20);
    assertThat(batches(ours, folder, "list")).containsOnly(new Batch(20, false));
  }

  @Test
  void aDamagedFileFailsAsItDoesInSpark(@TempDir Path work) throws IOException {
    Random random = new Random(1);
    Set<Boolean> failures = new HashSet<>();
    for (String codec : List.of("none", "snappy", "zstd")) {
      Path folder = work.resolve(codec);
      table(random, 30, false)
          .select("id", "content")
          .write()
          .option("compression", codec)
          .option("parquet.page.size", 64)
          .parquet(folder.toString());
      Path file = file(folder.toString());
      byte[] sound = Files.readAllBytes(file);
      for (int round = 0; round < 8; round++) {
        byte[] damaged = sound.clone();
        int at = random.nextInt(sound.length / 2);
        Arrays.fill(damaged, at, at + (round % 2 == 0 ? 1 : 20_000), (byte) 0);
        Files.write(file, damaged);
        // The first round has Hadoop's checksums.
        if (round == 2) {
          Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));
        }
        Object outcome = outcome(sparks, folder);
        assertThat(outcome(ours, folder)).as("%s at %d", codec, at).isEqualTo(outcome);
        failures.add(outcome instanceof String);
      }
    }
    assertThat(failures).containsOnly(true, false);
  }

  @Test
  void filesWithOtherColumnsAreLeftToSpark(@TempDir Path work) {
    String folder = work.toString();
    for (String columns :
        List.of(
            "content",
            "content AS CONTENT",
            "string(hex(content)) AS content",
            "content AS other")) {
      table(new Random(2), 20, false)
          .selectExpr("id", columns)
          .write()
          .mode("append")
          .parquet(folder);
    }
    Function<SparkSession, List<String>> rows =
        spark -> texts(spark.read().schema("id int, content binary").parquet(folder));
    assertThat(rows.apply(ours)).hasSize(80).isEqualTo(rows.apply(sparks));
  }

  @Test
  void aFilterAndAStructPassTheirFilesToTheFunctions(@TempDir Path work) {
    String folder = work.resolve("table").toString();
    ours.table("photos")
        .selectExpr(
            "id",
            "if(id = 3, NULL, named_struct('bytes', if(id = 5, NULL, content), 'size', nullif(id, 7))) AS image")
        .write()
        .parquet(folder);
    String sql =
        "SELECT id, image.size, img_stats(image.bytes).mean, img_info(image.bytes) FROM t WHERE id % 2 = 1";
    sparks.conf().set("spark.sql.codegen.wholeStage", false);
    assertThat(rows(ours, folder, sql, 1 << 30))
        .hasSize(10)
        .isEqualTo(rows(sparks, folder, sql, 1 << 30));
  }

  @Test
  void aFilterThatDrawsNumbersOrGuardsItselfKeepsItsMeaning() {
    ours.conf().set("spark.sql.ansi.enabled", true);
    String part = "(SELECT id, %s FROM photos WHERE %s)";
    for (String query :
        List.of(
            part.formatted("%1$s", "rand(1) < 0.5")
                + " UNION ALL "
                + part.formatted("%1$s", "rand(1) >= 0.5"),
            part.formatted("%1$s", "id > 0 AND 10 / id BETWEEN 0.5 AND 3"))) {
      Function<String, List<Integer>> ids =
          column ->
              ours.sql(query.formatted(column)).collectAsList().stream()
                  .map(row -> row.getInt(0))
                  .toList();
      assertThat(ids.apply("img_stats(img_crop(content, 0, 0, 1, 1)).max"))
          .isNotEmpty()
          .isEqualTo(ids.apply("length(content)"));
    }
  }

  @Test
  void arraysThatEncodeToNothingComeInSmallBatchesToo(@TempDir Path work) {
    String folder = work.resolve("zeros").toString();
    ours.range(0, 20, 1, 1)
        .selectExpr(
            "named_struct('shape', array(1), 'data', array_repeat(0F, 65536 + int(id))) AS t")
        .write()
        .parquet(folder);
    assertThat(batches(ours, folder, "t.data")).allMatch(batch -> batch.rows() <= 4);
  }

  private record Batch(int rows, boolean isOurs) implements Serializable {}

  private static List<Batch> batches(SparkSession spark, String folder, String... columns) {
    SparkPlan scan =
        spark
            .read()
            .parquet(folder)
            .selectExpr(columns)
            .queryExecution()
            .executedPlan()
            .collectLeaves()
            .head();
    return scan.executeColumnar()
        .toJavaRDD()
        .map(
            batch ->
                new Batch(
                    batch.numRows(),
                    IntStream.range(0, batch.numCols())
                        .anyMatch(i -> batch.column(i) instanceof Stretch)))
        .collect();
  }

  private static List<Long> groups(String folder) {
    Footer footer =
        Footer.of(new org.apache.hadoop.fs.Path(file(folder).toUri()), new Configuration())
            .orElseThrow();
    return footer.metadata().getBlocks().stream().map(BlockMetaData::getRowCount).toList();
  }

  private static Path file(String folder) {
    return new File(folder).listFiles(file -> file.getName().endsWith(".parquet"))[0].toPath();
  }

  private static Object outcome(SparkSession spark, Path folder) {
    try {
      return texts(spark.read().schema("id int, content binary").parquet(folder.toString()));
    } catch (Exception e) {
      return ExceptionUtils.getRootCause(e).getClass().getName();
    }
  }

  private static List<String> rows(SparkSession spark, String folder, String sql, long splitBytes) {
    spark.conf().set("spark.sql.files.maxPartitionBytes", splitBytes);
    spark
        .read()
        .parquet(folder)
        .selectExpr("*", "_metadata.row_index AS place")
        .createOrReplaceTempView("t");
    return texts(spark.sql(sql));
  }

  private static List<String> texts(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(ParquetTest::text).sorted().toList();
  }

  private static String text(Object value) {
    return value instanceof Row row
        ? IntStream.range(0, row.size()).mapToObj(i -> text(row.get(i))).toList().toString()
        : value instanceof byte[] bytes
            ? bytes.length + ":" + Arrays.hashCode(bytes)
            : String.valueOf(value);
  }

  private Dataset<Row> table(Random random, int count, boolean repeats) {
    List<byte[]> few = Stream.generate(() -> bytes(random)).limit(40).toList();
    Supplier<Object> file = () -> orNull(random, repeats ? pick(random, few) : bytes(random));
    List<Row> rows = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      Row image = RowFactory.create(file.get(), orNull(random, String.valueOf(id)));
      Row deep =
          RowFactory.create(
              orNull(random, RowFactory.create(file.get())),
              orNull(random, new String[] {"tag" + id}));
      rows.add(
          RowFactory.create(
              id,
              file.get(),
              orNull(random, "note" + id),
              orNull(random, image),
              orNull(random, deep),
              id / 150));
    }
    return sparks.createDataFrame(rows, SCHEMA).coalesce(1);
  }

  /** Noise with repeats in it, so that every kind of Snappy's steps turns up. */
  static byte[] bytes(Random random) {
    byte[] bytes = new byte[pick(random, List.of(0, 3, 2000, 9000, 9000, 70_000))];
    random.nextBytes(bytes);
    for (int at = 1; at < bytes.length; at += 1 + random.nextInt(400)) {
      int distance = 1 + random.nextInt(Math.min(at, 1 << random.nextInt(16)));
      for (int end = Math.min(bytes.length, at + random.nextInt(100)); at < end; at++) {
        bytes[at] = bytes[at - distance];
      }
    }
    return bytes;
  }

  private static Object orNull(Random random, Object value) {
    return random.nextInt(6) == 0 ? null : value;
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
