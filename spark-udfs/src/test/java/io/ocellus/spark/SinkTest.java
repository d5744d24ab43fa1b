package io.ocellus.spark;

import static io.ocellus.spark.Trees.files;
import static io.ocellus.spark.Trees.lines;
import static io.ocellus.spark.Trees.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ocellus.spark.interop.Seqs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ui.SQLAppStatusStore;
import org.apache.spark.sql.execution.ui.SQLExecutionUIData;
import org.apache.spark.sql.execution.ui.SQLPlanMetric;
import org.apache.spark.sql.execution.ui.SparkPlanGraphNode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SinkTest {
  private final SparkSession spark = Sessions.on("java");
  @TempDir Path work;
  private Path out;

  @BeforeEach
  void nameOutput() {
    out = work.resolve("out");
  }

  @Test
  void eachColumnIsAFileBesideTheKey() throws IOException {
    writer(
            "jpeg",
            "SELECT 'a b/%41' AS key, content, img_resize(content, 9, 7) AS small, img_resize(content, 5, 4) AS png,"
                + " 'a cat' AS txt, 3 AS cls, 0.5 AS score, struct(1 AS x) AS meta, binary(NULL) AS absent,"
                + " map('yaml', binary('y')) AS sidecars FROM photos WHERE id = 1")
        .save();
    assertThat(files(out))
        .containsExactly(
            "_SUCCESS",
            "a b/%41.cls",
            "a b/%41.content.jpg",
            "a b/%41.meta.json",
            "a b/%41.png",
            "a b/%41.score.txt",
            "a b/%41.small.jpg",
            "a b/%41.txt",
            "a b/%41.yaml");
    assertThat(out.resolve("a b/%41.content.jpg")).hasBinaryContent(Sessions.sample("chelsea"));
    assertThat(out.resolve("a b/%41.meta.json")).hasContent("{\"x\":1}");
    assertThat(lines(read(), "concat_ws(' ', img_info(content).format, img_info(content).width)"))
        .containsExactly("jpeg 451", "png 5", "jpeg 9");
  }

  @Test
  void qualityIsThatOfImgEncodeAndHoldsForAResume() throws IOException {
    String rows = "SELECT 'a' AS key, img_resize(content, 40, 30) AS jpg FROM photos WHERE id = 1";
    writer("png", rows).option("quality", 40).save();
    assertThat(out.resolve("a.jpg"))
        .hasBinaryContent(
            spark.sql(rows).selectExpr("img_encode(jpg, 'jpeg', 40)").first().getAs(0));
    assertThatThrownBy(() -> writer("png", rows).option("resume", true).save())
        .hasMessageContaining("at quality 40");
    for (String bad : List.of("0", "101", "0.9", "high")) {
      assertThatThrownBy(() -> writer("png", rows).option("quality", bad).save())
          .hasMessageContaining("quality is '%s', but must be a whole number from 1 to 100", bad);
    }
  }

  @Test
  void anOverwriteLeavesNothingOfTheOldFiles() throws IOException {
    String rows = "SELECT concat(id %% 3, '/', id) AS key, string(-id) AS txt FROM range(%d, 9)";
    writer("png", rows.formatted(0)).save();
    writer("png", rows.formatted(7)).mode("overwrite").save();
    assertThat(files(out)).containsExactly("1/7.txt", "2/8.txt", "_SUCCESS");
    assertThat(out.resolve("_ocellus/unfinished")).doesNotExist();
  }

  @Test
  void filesThatNoPageListsStillForbidOtherExpressions() throws IOException {
    String rows = "SELECT string(id %% %d) AS key, string(id) AS txt FROM range(0, 5, 1, 1)";
    assertThatThrownBy(() -> writer("png", rows.formatted(4)).save())
        .hasStackTraceContaining("two rows have the name '0.txt'");
    assertThat(out.resolve("0.txt")).hasContent("0");
    assertThatThrownBy(() -> writer("png", rows.formatted(5)).option("resume", true).save())
        .hasStackTraceContaining("that of 'key' has changed");
  }

  @Test
  void gnuTarAndPythonReadOurShards() throws Exception {
    String key = "é/" + "n".repeat(120);
    writer(
            "tar",
            "SELECT concat('"
                + key
                + "', id) AS key, content AS jpg, id AS cls FROM photos WHERE id < 5")
        .option("shardSize", 3)
        .save();
    assertThat(files(out))
        .containsExactly("_SUCCESS", "part-000-00000-000.tar", "part-000-00000-001.tar");
    String shard = files(out).get(2);
    String list = run(out, "tar", "-tf", shard);
    assertThat(list.lines()).hasSize(4).allMatch(name -> name.matches(key + "\\d\\.(jpg|cls)"));
    assertThat(
            run(
                out,
                "python3",
                "-c",
                "import sys, tarfile\nfor m in tarfile.open(sys.argv[1]): print(m.name)",
                shard))
        .isEqualTo(list);
    assertThat(
            lines(
                read().where("key = concat('" + key + "', string(sidecars['cls']))"),
                "md5(content)"))
        .containsExactlyInAnyOrderElementsOf(
            lines(spark.table("photos").where("id < 5"), "md5(content)"));
  }

  @Test
  void aNameCannotLeaveTheFolder() throws IOException {
    for (String format : List.of("png", "tar")) {
      for (String key : List.of("../x", "a/../../x", work + "/x", "", "a/", "_ocellus/x")) {
        assertThatThrownBy(
                () ->
                    writer(format, "SELECT '" + key + "' AS key, 'x' AS txt")
                        .mode("overwrite")
                        .save())
            .hasMessageContaining("the name '" + key);
      }
      assertThatThrownBy(
              () ->
                  writer(format, "SELECT 'k' AS key, map('/../../x', binary('x')) AS m")
                      .mode("overwrite")
                      .save())
          .hasMessageContaining("has a slash");
    }
    assertThat(files(work)).isEmpty();
  }

  @Test
  void twoRowsWithOneNameAreAnError() {
    for (String format : List.of("png", "tar")) {
      for (String rows :
          List.of(
              "id AS txt FROM range(0, 2, 1, 1)",
              "id AS txt FROM range(0, 2, 1, 2)",
              "1 AS txt FROM range(0, 2, 1, 2)")) {
        assertThatThrownBy(
                () -> writer(format, "SELECT 'k' AS key, " + rows).mode("overwrite").save())
            .hasMessageContaining("two rows have the name 'k");
        assertThat(out.resolve("_SUCCESS")).doesNotExist();
      }
    }
  }

  @Test
  void aFailedTaskPublishesNoShardAndResumingAddsOnlyWhatIsMissing() throws IOException {
    String rows = "SELECT id AS key, binary(%s) AS jpg FROM range(0, 8, 1, 2)";
    assertThatThrownBy(
            () ->
                writer("tar", rows.formatted("if(id < 3, 'old', raise_error('stop'))"))
                    .option("shardSize", 1)
                    .save())
        .hasMessageContaining("stop");
    assertThat(files(out)).isEmpty();

    // The same expression, over data that has changed.
    String stored =
        "SELECT id AS key, binary(age) AS jpg FROM VALUES '%s' AS ages(age), range(0, 8, 1, 2)";
    writer("tar", stored.formatted("old") + " WHERE id < 5")
        .option("resume", true)
        .option("shardSize", 1)
        .save();
    Files.delete(out.resolve(files(out).get(1)));
    writer("tar", stored.formatted("new")).option("resume", true).save();
    assertThat(lines(read(), "concat(key, string(content))"))
        .containsExactlyInAnyOrder("0new", "1old", "2old", "3old", "4old", "5new", "6new", "7new");
  }

  @Test
  void saveModesLoseNothing() throws IOException {
    writer("png", "SELECT 'a' AS key, binary('1') AS jpg").save();
    DataFrameWriter<Row> other = writer("png", "SELECT 'b' AS key, binary('2') AS jpg");
    assertThatThrownBy(other::save).hasMessageContaining("exists");
    other.mode("ignore").save();
    assertThat(files(out)).containsExactly("_SUCCESS", "a.jpg");
    other.mode("append").save();
    for (String source : List.of("ocellus", "binaryFile")) {
      spark.read().format(source).load(out.toString()).createOrReplaceTempView("back");
      spark.table("back").cache();
      for (String query :
          List.of(
              "SELECT 'c' AS key, content FROM back",
              "SELECT 'c' AS key, (SELECT max(path) FROM back) AS txt")) {
        assertThatThrownBy(() -> writer("png", query).mode("overwrite").save())
            .hasMessageContaining("the query reads it");
      }
      spark.table("back").unpersist();
    }
    assertThatThrownBy(() -> writer("png", "SELECT 1 AS id").mode("overwrite").save())
        .hasMessageContaining("takes the column 'key'");
    assertThat(files(out)).containsExactly("_SUCCESS", "a.jpg", "b.jpg");
    other.mode("overwrite").save();
    assertThat(files(out)).containsExactly("_SUCCESS", "b.jpg");
  }

  @Test
  void aRefusedWriteLeavesTheFolderUsable() throws IOException {
    String row = "SELECT '%s' AS key, binary('1') AS jpg FROM range(0, %d, 1, 1)";
    writer("tar", row.formatted("a", 1)).save();
    assertThatThrownBy(() -> writer("tar", row.formatted("a", 1)).mode("append").save())
        .hasMessageContaining("two rows");
    assertThatThrownBy(() -> writer("tar", row.formatted("a", 2)).option("resume", true).save())
        .hasMessageContaining("two rows");
    assertThatThrownBy(() -> writer("png", row.formatted("b", 1)).option("resume", true).save())
        .hasMessageContaining("the same format");
    writer("tar", row.formatted("b", 1)).mode("append").save();
    assertThat(lines(read(), "key")).containsExactly("a", "b");
  }

  @Test
  void theLogAndTheMetricsSayWhatBecameOfEachRow() throws Exception {
    String rows = "SELECT id AS key, if(id %% 4 = 0, NULL, 'x') AS txt FROM range(0, %d, 1, 2)";
    writer("png", rows.formatted(8)).save();
    assertThat(Logs.during(() -> writer("png", rows.formatted(20)).option("resume", true).save()))
        .contains("out: 9 rows written, 5 left out as NULL, 6 skipped as written before");

    spark.sparkContext().listenerBus().waitUntilEmpty();
    SQLAppStatusStore store = spark.sharedState().statusStore();
    long id =
        Seqs.<SQLExecutionUIData>list(store.executionsList()).stream()
            .filter(query -> query.physicalPlanDescription().contains("WriteImages"))
            .mapToLong(SQLExecutionUIData::executionId)
            .max()
            .orElseThrow();
    assertThat(Seqs.<SparkPlanGraphNode>list(store.planGraph(id).allNodes()))
        .filteredOn(node -> node.name().equals("WriteImages"))
        .flatExtracting(node -> Seqs.<SQLPlanMetric>list(node.metrics()))
        .extracting(
            metric ->
                metric.name() + " " + store.executionMetrics(id).apply(metric.accumulatorId()))
        .containsExactlyInAnyOrder(
            "rows written 9", "rows left out as NULL 5", "rows skipped as written before 6");
  }

  private DataFrameWriter<Row> writer(String format, String query) {
    return spark
        .sql(query)
        .write()
        .format("ocellus")
        .option("format", format)
        .option("path", out.toString());
  }

  private Dataset<Row> read() {
    return spark.read().format("ocellus").load(out.toString());
  }
}
