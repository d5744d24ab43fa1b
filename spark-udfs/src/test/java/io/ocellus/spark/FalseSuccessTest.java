package io.ocellus.spark;

import static io.ocellus.spark.Trees.files;
import static io.ocellus.spark.Trees.lines;
import static io.ocellus.spark.Trees.put;
import static io.ocellus.spark.Trees.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What has gone wrong fails the query or the write, unless the user has asked to go on. */
class FalseSuccessTest {
  private static final byte[] CAT = Sessions.sample("chelsea");

  private final SparkSession spark = Sessions.on("java");
  @TempDir Path work;

  @Test
  void aShardThatIsCutInHalfFailsAQueryThatHasNotAskedToGoOn() throws Exception {
    for (int i = 0; i < 4; i++) {
      put(work, i + ".jpg", CAT);
    }
    run(work, "tar", "-cf", "whole", "0.jpg", "1.jpg", "2.jpg", "3.jpg");
    put(
        work,
        "in/0.tar",
        Arrays.copyOf(Files.readAllBytes(work.resolve("whole")), 5 * CAT.length / 2));
    Dataset<Row> samples = reader().option("samples", true).load(work + "/in");
    String small = "img_resize_shorter(files['jpg'], 8)";

    assertThatThrownBy(() -> writer(samples, "files", small + " AS jpg").save())
        .hasMessageContaining("cut short");
    assertThat(work.resolve("out/_SUCCESS")).doesNotExist();
    assertThatThrownBy(samples::count)
        .hasMessageContaining("0.tar")
        .hasMessageContaining("ignoreCorruptFiles");

    writer(samples, "files", "try_img(%s) AS jpg".formatted(small)).option("resume", true).save();
    assertThat(files(work.resolve("out"))).containsExactly("0.jpg", "1.jpg", "_SUCCESS");
    assertThat(samples.selectExpr("try_img(%s)".formatted(small)).count()).isEqualTo(4);
    assertThat(samples.select("key", "_error").count()).isEqualTo(4);
    Dataset<Row> other =
        spark.table("photos").limit(1).selectExpr("try_img(img_gray(content)) AS other");
    Dataset<Row> strict = samples.selectExpr(small + " AS small");
    for (Dataset<Row> both : List.of(other.union(strict), strict.crossJoin(other))) {
      assertThatThrownBy(both::collect).hasMessageContaining("cut short");
    }
    Dataset<Row> exploded = samples.union(samples).selectExpr("explode(files)");
    assertThat(exploded.selectExpr("img_error(value)").collectAsList()).hasSize(4);
    assertThat(samples.where("_error IS NULL").count()).isEqualTo(2);
    assertThat(
            reader()
                .option("samples", true)
                .option("ignoreCorruptFiles", true)
                .load(work + "/in")
                .select("files")
                .collectAsList())
        .hasSize(2);
  }

  @Test
  void aMissingFileIsABadRowWithItsReason() throws IOException {
    put(work, "a.jpg", CAT);
    Files.createSymbolicLink(work.resolve("b.jpg"), work.resolve("nowhere"));
    Dataset<Row> photos = reader().load(work.toString());
    assertThatThrownBy(() -> photos.select("content").collect())
        .hasMessageContaining("b.jpg: the file cannot be read: it is missing")
        .hasMessageContaining("ignoreMissingFiles");

    for (Dataset<Row> rows :
        List.of(photos, photos.orderBy("key").limit(5), photos.repartition(1))) {
      assertThat(lines(rows.withColumn("x", functions.expr("img_gray(content)")), "img_error(x)"))
          .containsExactlyInAnyOrder(null, "the file cannot be read: it is missing");
    }
    assertThat(photos.where("img_error(content) IS NULL").collectAsList())
        .singleElement()
        .satisfies(row -> assertThat(row.size()).isEqualTo(5));
    Dataset<Row> checked =
        photos.where("img_error(content) IS NULL").selectExpr("img_phash(content)");
    assertThat(Outcome.of(checked).decodes()).isEqualTo(1);
  }

  @Test
  void aWriteInWhichEveryRowHasFailedFailsUnlessAnEarlierOneHasResults() throws IOException {
    Dataset<Row> manifest =
        spark
            .range(0, 4, 1, 2)
            .selectExpr("id AS key", "concat('%s/disk/', id, '.jpg') AS path".formatted(work));
    String photo = "try_img(img_fit(img_read(path), 8, 8)) AS jpg";
    for (String format : List.of("png", "tar")) {
      assertThatThrownBy(
              () ->
                  writer(manifest, photo, "key AS cls")
                      .option("format", format)
                      .option("path", work + "/" + format)
                      .save())
          .hasMessageContaining("every row");
      assertThat(work.resolve(format + "/_SUCCESS")).doesNotExist();
    }

    Dataset<Row> tried = manifest.selectExpr("key", photo);
    assertThatThrownBy(
            () ->
                writer(tried, "jpg", "named_struct('w', jpg.width) AS json")
                    .option("path", work + "/struct")
                    .save())
        .hasMessageContaining("every row");

    spark.conf().set("spark.ocellus.onError", "null");
    assertThatThrownBy(
            () ->
                writer(manifest, "img_fit(img_read(path), 8, 8) AS jpg", "key AS cls")
                    .option("path", work + "/null")
                    .save())
        .hasMessageContaining("every row");
    spark.conf().unset("spark.ocellus.onError");

    put(work, "disk/1.jpg", CAT);
    for (String format : List.of("png", "tar", "png", "tar")) {
      writer(manifest, photo, "key AS cls")
          .option("format", format)
          .option("resume", true)
          .option("path", work + "/" + format)
          .save();
      assertThat(reader().load(work + "/" + format).count()).isEqualTo(1);
      assertThat(work.resolve(format + "/_SUCCESS")).exists();
    }
    writer(manifest.limit(0), photo).save();
    assertThat(work.resolve("out/_SUCCESS")).exists();
  }

  @Test
  void aResumeRefusesAnotherExpressionButNotOtherRowsOrACatch() throws IOException {
    Dataset<Row> photos = spark.table("photos").withColumnRenamed("id", "key");
    String sides = "transform(array(1), n -> n + int(rand())) AS json";
    writer(photos.where("key < 2"), "img_fit(content, 8, 8) AS jpg", sides).save();
    for (String other :
        List.of("img_fit(content, 9, 8)", "img_flip(img_fit(content, 8, 8), 'both')", "content")) {
      Dataset<Row> changed = photos.withColumn("small", functions.expr(other));
      assertThatThrownBy(() -> writer(changed, "small AS jpg", sides).option("resume", true).save())
          .hasMessageContaining("that of 'jpg' has changed");
    }
    Dataset<Row> renamed = photos.withColumn("key", functions.expr("key + 100"));
    assertThatThrownBy(
            () ->
                writer(renamed, "img_fit(content, 8, 8) AS jpg", sides)
                    .option("resume", true)
                    .save())
        .hasMessageContaining("that of 'key' has changed");
    assertThat(files(work.resolve("out"))).hasSize(5).contains("_SUCCESS");

    Dataset<Row> more =
        photos.where("key < 3").withColumn("small", functions.expr("img_fit(content, 8, 8)"));
    writer(more, "try_img(small) AS jpg", sides).option("resume", true).save();
    assertThat(files(work.resolve("out"))).hasSize(7);
  }

  @Test
  void aColumnNamedForANewerFormatKeepsTheNamesThatStoredOutputsHave() throws IOException {
    Dataset<Row> photo = spark.table("photos").where("id = 1").withColumnRenamed("id", "key");
    writer(photo, "content AS jfif", "img_fit(content, 8, 8) AS avif").save();
    assertThat(files(work.resolve("out"))).containsExactly("1.avif.png", "1.jfif.jpg", "_SUCCESS");
  }

  private DataFrameReader reader() {
    return spark.read().format("ocellus");
  }

  private DataFrameWriter<Row> writer(Dataset<Row> rows, String... columns) {
    return rows.selectExpr(
            Stream.concat(Stream.of("key"), Stream.of(columns)).toArray(String[]::new))
        .write()
        .format("ocellus")
        .option("path", work + "/out");
  }
}
