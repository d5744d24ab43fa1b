package io.ocellus.spark;

import static io.ocellus.spark.Trees.files;
import static io.ocellus.spark.Trees.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ocellus.spark.interop.Seqs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ui.SQLAppStatusStore;
import org.apache.spark.sql.execution.ui.SQLExecutionUIData;
import org.apache.spark.sql.execution.ui.SQLPlanMetric;
import org.apache.spark.sql.execution.ui.SparkPlanGraphNode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sink's folders by value. CommitTest has retries and resumes, on each store. */
class PartitionByTest {
  private final SparkSession spark = Sessions.on("java");
  @TempDir Path work;
  private Path out;

  @BeforeEach
  void nameOutput() {
    out = work.resolve("out");
  }

  @Test
  void foldersAreNamedAsSparksAndReadBack() throws IOException {
    List<String> values =
        Arrays.asList(
            null, "", "007", "7", "a/b", "../x", ".", "a=b", "%2F", "a b+c", "{*}", "\n", "x.tar");
    Dataset<Row> rows =
        spark
            .createDataset(values, Encoders.STRING())
            .coalesce(1)
            .selectExpr(
                "concat('k.', monotonically_increasing_id()) AS key",
                "value AS `a.b`",
                "'x' AS txt");
    rows.write().partitionBy("a.b").json(work + "/spark");
    List<String> expected = folders(work.resolve("spark"));
    assertThat(expected).hasSize(values.size() - 1);

    for (String format : List.of("tar", "png")) {
      Dataset<Row> twoFiles = rows.selectExpr("*", "'y' AS `more.txt`");
      writer(format, twoFiles).partitionBy("A.B").mode("overwrite").save();
      assertThat(folders(out)).isEqualTo(expected);
      assertThat(
              lines(
                  samples(),
                  "concat_ws(' ', substring_index(key, '/', -1), sort_array(map_keys(files)))"))
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(0, values.size()).mapToObj(i -> "k." + i + " more.txt txt").toList());
    }
    assertThat(out.resolve("a.b=a%2Fb/k.4.txt")).hasContent("x");
  }

  @Test
  void eachValueHasWholeShardsWithItsRowsInOrder() throws IOException {
    String rows =
        "SELECT id AS key, id % 2 AS odd, id % 3 = 0 AS third, 'x' AS txt FROM range(0, 12, 1, 1) SORT BY id DESC";
    writer("tar", spark.sql(rows)).option("shardSize", 3).partitionBy("odd", "third").save();
    assertThat(files(out))
        .containsExactly(
            "_SUCCESS",
            "odd=0/third=false/part-000-00000-000.tar",
            "odd=0/third=false/part-000-00000-001.tar",
            "odd=0/third=true/part-000-00000-002.tar",
            "odd=1/third=false/part-000-00000-003.tar",
            "odd=1/third=false/part-000-00000-004.tar",
            "odd=1/third=true/part-000-00000-005.tar");
    assertThat(String.join(" ", lines(samples(), "key"))).isEqualTo("10 8 4 2 6 0 11 7 5 1 9 3");
  }

  @Test
  void aValueFromPixelsCostsNoSecondPassAndResumeSkipsItsWork() throws Exception {
    Dataset<Row> rows =
        spark
            .table("photos")
            .selectExpr("id AS key", "img_bucket(content, array(array(8, 8), array(9, 6))) AS jpg")
            .selectExpr("*", "concat(jpg.width, 'x', jpg.height) AS bucket");
    for (int end : new int[] {4, 6}) {
      writer("tar", rows.where("key < " + end)).partitionBy("bucket").option("resume", true).save();
      assertThat(decodesOfLastWrite()).isEqualTo(end == 4 ? 4 : 2);
    }
    assertThat(folders(out)).containsExactly("bucket=8x8", "bucket=9x6");
    String size = "concat_ws('x', img_info(files['jpg']).width, img_info(files['jpg']).height)";
    assertThat(samples().where("contains(path, %s)".formatted(size)).count()).isEqualTo(6);
    assertThatThrownBy(() -> writer("tar", rows.drop("bucket")).option("resume", true).save())
        .hasMessageContaining("partitioned by [bucket]");
  }

  @Test
  void aKeyMayNotComeAgainInAnotherFolder() throws IOException {
    Dataset<Row> rows = spark.sql("SELECT 'k' AS key, id, 'x' AS txt FROM range(0, 2, 1, 2)");
    for (String format : List.of("png", "tar")) {
      assertThatThrownBy(() -> writer(format, rows).partitionBy("id").mode("overwrite").save())
          .hasMessageContaining("two rows have the name 'k");
    }
    assertThat(files(out)).isEmpty();
  }

  @Test
  void anOutputInsideAnotherKeepsItsShards() throws IOException {
    String rows = "SELECT 'k' AS key, 1 AS id, %s AS txt";
    assertThatThrownBy(
            () -> writer("tar", spark.sql(rows.formatted("string(raise_error('stop'))"))).save())
        .hasMessageContaining("stop");
    writer("tar", spark.sql(rows.formatted("'x'"))).option("path", out + "/id=0").save();
    writer("tar", spark.sql(rows.formatted("'x'"))).partitionBy("id").mode("append").save();
    assertThat(files(out)).contains("id=0/part-000-00000-000.tar", "id=1/part-001-00000-000.tar");
  }

  @Test
  void anOverwriteThatDeletesLastMovesItsFolders() throws IOException {
    Dataset<Row> rows = spark.sql("SELECT id AS key, id, 'x' AS txt FROM range(0, 2, 1, 1)");
    writer("tar", rows).partitionBy("id").save();
    writer("tar", rows.where("id = 1").localCheckpoint())
        .partitionBy("id")
        .mode("overwrite")
        .save();
    assertThat(files(out)).containsExactly("_SUCCESS", "id=1/part-000-00000-000.tar");
  }

  @Test
  void whatCannotBeDoneIsRefused() throws IOException {
    Dataset<Row> rows =
        spark.sql(
            "SELECT 'k' AS key, array(1) AS list, rand() < 2 AS dice, repeat('/', 90) AS long, char(0) AS nul");
    Map.of(
            List.of("absent"), "must name columns of [key, list",
            List.of("long", "LONG"), "each once",
            List.of("list"), "'list' is of the type array<int>",
            List.of("dice"), "'dice' is random",
            List.of("long"), "at most 255 bytes",
            List.of("nul"), "the folder 'nul=%00'")
        .forEach(
            (columns, reason) ->
                assertThatThrownBy(
                        () ->
                            writer("png", rows)
                                .partitionBy(columns.toArray(String[]::new))
                                .mode("append")
                                .save())
                    .hasMessageContaining(reason));
    assertThatThrownBy(() -> writer("tar", rows.select("key", "dice")).partitionBy("dice").save())
        .hasMessageContaining("leaves no column");
    assertThatThrownBy(
            () ->
                writer("tar", rows)
                    .partitionBy("dice")
                    .mode("overwrite")
                    .option("partitionOverwriteMode", "dynamic")
                    .save())
        .hasMessageContaining("overwrites all partitions");
    assertThat(files(work)).isEmpty();
  }

  private long decodesOfLastWrite() throws TimeoutException {
    spark.sparkContext().listenerBus().waitUntilEmpty();
    SQLAppStatusStore store = spark.sharedState().statusStore();
    long id =
        Seqs.<SQLExecutionUIData>list(store.executionsList()).stream()
            .filter(query -> query.physicalPlanDescription().contains("WriteImages"))
            .mapToLong(SQLExecutionUIData::executionId)
            .max()
            .orElseThrow();
    return Seqs.<SparkPlanGraphNode>list(store.planGraph(id).allNodes()).stream()
        .flatMap(node -> Seqs.<SQLPlanMetric>list(node.metrics()).stream())
        .filter(metric -> metric.name().contains("decoded on"))
        .map(metric -> store.executionMetrics(id).get(metric.accumulatorId()))
        .mapToLong(value -> value.isEmpty() ? 0 : Long.parseLong(value.get()))
        .sum();
  }

  private static List<String> folders(Path output) throws IOException {
    return files(output).stream()
        .filter(name -> name.contains("/"))
        .map(name -> name.substring(0, name.lastIndexOf('/')))
        .distinct()
        .toList();
  }

  private DataFrameWriter<Row> writer(String format, Dataset<Row> rows) {
    return rows.write().format("ocellus").option("format", format).option("path", out.toString());
  }

  private Dataset<Row> samples() {
    return spark.read().format("ocellus").option("samples", true).load(out.toString());
  }
}
