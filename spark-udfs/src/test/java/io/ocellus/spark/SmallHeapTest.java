package io.ocellus.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ocellus.spark.interop.Seqs;
import io.ocellus.testing.OtherJvm;
import java.awt.Color;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.storage.StorageLevel;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Four tasks in a heap that holds only two of their photos. */
@SuppressWarnings("ReachabilityFenceUsage") // The fence holds ballast, and guards no resource.
@Tag("one-line")
@Tag("slow")
class SmallHeapTest {
  private static final int SIDE = 6000;
  private static final int TASKS = 4;
  private static final String GRAY = "img_decode(content, 'gray')";
  private static final String MEAN = "SELECT img_stats(content).mean FROM %s";
  private static final String PIXELS = "SELECT " + GRAY + " FROM %s";

  private static final String TILE = "img_crop(x, i % 8 * 750, i div 8 * 750, 750, 750)";
  private static final String DECODED = " FROM (SELECT " + GRAY + " AS x FROM files)";
  private static final List<String> TILINGS =
      List.of(
          "SELECT " + TILE + " AS tile" + DECODED + " LATERAL VIEW explode(sequence(0, 63)) AS i",
          "SELECT explode(transform(sequence(0, 63), i -> " + TILE + ")) AS tile" + DECODED,
          "SELECT image AS tile"
              + DECODED
              + " LATERAL VIEW inline(img_tiles(x, 750, 750)) AS l, t, image");

  /** How a query is run, on which folder. */
  private record Case(String device, String folder, String query) {}

  private static final List<Case> CASES =
      List.of(
          new Case("java", "baseline", MEAN),
          new Case("java", "baseline", PIXELS),
          new Case("java", "baseline", "SELECT img_encode(content) FROM %s"),
          new Case(
              "java",
              "baseline",
              "SELECT img_to_tensor(img_crop(content, 0, 0, 2000, 2000)) FROM %s"),
          // A threshold that is itself measured keeps the image for a second stage.
          new Case(
              "java",
              "baseline",
              "SELECT img_canny(" + GRAY + ", 1, img_stats(content).mean) FROM %s"),
          new Case("java", "baseline", PIXELS + " LIMIT 1"),
          new Case("unbatched", "baseline", MEAN),
          new Case("opencl-cpu", "png", PIXELS),
          new Case("opencl-cpu", "progressive", "SELECT img_encode(" + GRAY + ", 'jpeg') FROM %s"));

  @Test
  void rowsTakeTurnsAndGiveTheBytesOfALargeHeap(@TempDir Path work) throws Exception {
    writePhotos(work);
    List<Integer> hashes =
        CASES.stream()
            .map(
                each ->
                    hashes(Sessions.on("java"), work, each.folder() + "/0", each.query()).get(0))
            .toList();

    OtherJvm.output(
        work,
        Map.of(),
        OtherJvm.FOR_SPARK,
        "-Xmx384m",
        "-XX:+UseG1GC",
        Program.class.getName(),
        hashes);
  }

  /** Takes the hash that each case must give. */
  static final class Program {
    private Program() {}

    public static void main(String[] expected) throws Exception {
      Path work = Path.of("").toAbsolutePath();
      try (SparkSession root =
          SparkSession.builder()
              .master("local[%d]".formatted(TASKS))
              .config("spark.testing.reservedMemory", 0)
              .config("spark.serializer.objectStreamReset", 1)
              .getOrCreate()) {
        // First, since it needs a third of the heap in one piece.
        copiesPixelsOnceWhereSparkGeneratesNoCode(session(root, "java"), work);
        storesPixelsInParquetWithNoSettings(session(root, "java"), work);
        for (int i = 0; i < CASES.size(); i++) {
          Case each = CASES.get(i);
          assertThat(hashes(session(root, each.device()), work, each.folder(), each.query()))
              .as("%s", each)
              .hasSize(each.query().contains("LIMIT") ? 1 : TASKS)
              .containsOnly(Integer.valueOf(expected[i]));
        }
        for (String device : List.of("java", "opencl-cpu")) {
          cutsTiles(session(root, device), work);
        }
        for (String device : List.of("java", "opencl-cpu", "unbatched")) {
          refusesWhatCannotFit(session(root, device), work);
        }

        triesWhatFitsOnlyTheDevice(session(root, "opencl-cpu"));
        blamesNoRowForAFullHeap(session(root, "java"), work);
      }
    }

    /** Each task's rows are nearly half of the heap. */
    private static void storesPixelsInParquetWithNoSettings(SparkSession spark, Path work) {
      String folder = work.resolve("pixels").toString();
      spark
          .range(0, 600, 1, TASKS)
          .selectExpr(
              "named_struct('origin', '', 'height', 1024, 'width', 1024, 'nChannels', 1, 'mode', 0, 'data', binary(repeat(md5(string(id)), 32768))) AS image")
          .selectExpr("image", "array(img_crop(image, 0, 0, 512, 512)) AS parts")
          .write()
          .parquet(folder);
      Dataset<Row> table = spark.read().parquet(folder).persist(StorageLevel.DISK_ONLY());
      assertThat(
              table
                  .selectExpr("sum(img_stats(image).nonzero + length(parts[0].data))")
                  .first()
                  .getLong(0))
          .isEqualTo(600L * 5 << 18);
      table.unpersist();
    }

    /** The heap holds ten copies of the gray photo. */
    private static void cutsTiles(SparkSession spark, Path work) {
      view(spark, work, "baseline/0");
      long whole =
          spark.sql("SELECT img_stats(%s).nonzero FROM files".formatted(GRAY)).first().getLong(0);
      for (String tiles : TILINGS) {
        Dataset<Row> query =
            spark.sql("SELECT count(*), sum(img_stats(tile).nonzero) FROM (%s)".formatted(tiles));
        assertThat(query.collectAsList()).as(tiles).containsExactly(RowFactory.create(64L, whole));
        assertThat(Plans.total(query, "decoded_on_device") + Plans.total(query, "decoded_on_host"))
            .as(tiles)
            .isOne();
      }
    }

    private static void refusesWhatCannotFit(SparkSession spark, Path work) {
      view(spark, work, "baseline");
      String tensor = "img_to_tensor(" + GRAY + ")";
      String query =
          "SELECT try_img(%s), img_to_tensor(try_img(%s)) FROM files".formatted(tensor, GRAY);
      assertThat(spark.sql(query).collectAsList())
          .hasSize(TASKS)
          .allMatch(row -> row.isNullAt(0) && row.isNullAt(1));
      assertThatThrownBy(() -> spark.sql("SELECT %s FROM files".formatted(tensor)).collect())
          .hasMessageContainingAll("it needs 41", "MiB of heap", "spark.executor.memory");
    }

    /** The image is a fifth of the heap, and two projections' buffers would be four fifths. */
    private static void copiesPixelsOnceWhereSparkGeneratesNoCode(SparkSession spark, Path work) {
      view(spark, work, "baseline/0");
      String query =
          "SELECT to_json(info), x.width, length(x.data) FROM (SELECT img_info(content) AS info,"
              + " try_img(img_convert(%s, 'u16')) AS x FROM files) WHERE x.height > 1";
      Row row = spark.sql(query.formatted(GRAY)).collectAsList().get(0);
      assertThat(row.getString(0)).contains("jpeg");
      assertThat(List.of(row.get(1), row.get(2))).containsExactly(SIDE, 2 * SIDE * SIDE);
    }

    private static void triesWhatFitsOnlyTheDevice(SparkSession spark) {
      String dot =
          "named_struct('origin', '', 'height', 1, 'width', 1, 'nChannels', 1, 'mode', 0, 'data', X'07')";
      Row row =
          spark
              .sql(
                  "SELECT try_img(x), img_stats(x).mean FROM (SELECT img_resize(%s, 15000, 15000, 'nearest') AS x)"
                      .formatted(dot))
              .first();
      assertThat(row).isEqualTo(RowFactory.create(null, 7.0));
    }

    private static void blamesNoRowForAFullHeap(SparkSession spark, Path work) {
      view(spark, work, "baseline/0");
      byte[][] ballast = new byte[900][1 << 18];
      String query =
          "SELECT try_img(img_stats(named_struct('bytes', content, 'path', path))) FROM files";
      assertThatThrownBy(() -> spark.sql(query).collect())
          .hasMessageContainingAll("baseline/0/photo.jpg", "is in other use");
      Reference.reachabilityFence(ballast);
    }

    private static SparkSession session(SparkSession root, String device) {
      SparkSession spark = root.newSession();
      Ocellus.register(spark);
      if (device.equals("unbatched")) {
        spark.experimental().extraOptimizations_$eq(Seqs.of(List.of()));
      } else {
        spark.conf().set("spark.ocellus.device", device);
      }
      return spark;
    }
  }

  /** Of the rows as Spark has copied them. */
  private static List<Integer> hashes(SparkSession spark, Path work, String folder, String query) {
    view(spark, work, folder);
    return spark
        .sql(query.formatted("files"))
        .queryExecution()
        .toRdd()
        .toJavaRDD()
        .map(row -> ((UnsafeRow) row).hashCode())
        .collect();
  }

  private static void view(SparkSession spark, Path work, String folder) {
    spark
        .read()
        .format("ocellus")
        .load(work.resolve(folder).toString())
        .createOrReplaceTempView("files");
  }

  private static void writePhotos(Path work) throws IOException {
    BufferedImage photo = new BufferedImage(SIDE, SIDE, BufferedImage.TYPE_3BYTE_BGR);
    Graphics2D canvas = photo.createGraphics();
    canvas.setPaint(new GradientPaint(0, 0, Color.ORANGE, 900, 0, Color.BLUE, true));
    canvas.fillOval(0, 0, SIDE, SIDE);
    canvas.dispose();
    for (String kind : List.of("baseline", "progressive", "png")) {
      String extension = kind.equals("png") ? "png" : "jpg";
      Path first = Files.createDirectories(work.resolve(kind + "/0")).resolve("photo." + extension);
      ImageWriter writer = ImageIO.getImageWritersBySuffix(extension).next();
      ImageWriteParam parameters = writer.getDefaultWriteParam();
      parameters.setProgressiveMode(
          kind.equals("progressive")
              ? ImageWriteParam.MODE_DEFAULT
              : ImageWriteParam.MODE_DISABLED);
      try (ImageOutputStream out = ImageIO.createImageOutputStream(first.toFile())) {
        writer.setOutput(out);
        writer.write(null, new IIOImage(photo, null, null), parameters);
      } finally {
        writer.dispose();
      }
      for (int i = 1; i < TASKS; i++) {
        Files.copy(first, work.resolve("%s/%d.%s".formatted(kind, i, extension)));
      }
    }
  }
}
