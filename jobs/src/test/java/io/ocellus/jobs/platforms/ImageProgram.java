package io.ocellus.jobs.platforms;

import io.ocellus.jobs.Launcher;
import io.ocellus.spark.ImageTransformer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;

/** A driver that takes a photo through each part that leans on Spark's internals. */
public final class ImageProgram {
  private static final String EDGES = "img_canny(img_decode(content, 'gray'), 100, 200)";

  private ImageProgram() {}

  public static void main(String[] arguments) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    Files.copy(Path.of(arguments[0]), Files.createDirectory(Path.of("in")).resolve("cat.jpg"));

    Dataset<Row> shards = spark.read().format("ocellus").load("in").select("key", "content");
    shards.write().format("ocellus").option("format", "tar").save("shards");
    spark.read().format("ocellus").load("shards").select("key", "content").write().parquet("table");
    Dataset<Row> edges =
        new ImageTransformer()
            .setExpression(EDGES)
            .setOutputCol("edges")
            .transform(spark.read().parquet("table").where("key IS NOT NULL"))
            .where("img_stats(edges).mean > 0")
            .selectExpr("left(sha2(edges.data, 256), 16)");
    System.out.println("table " + edges.collectAsList());
    System.out.println(edges.queryExecution().executedPlan());

    spark
        .readStream()
        .format("ocellus")
        .load("in")
        .selectExpr("key", EDGES + " AS png")
        .writeStream()
        .format("ocellus")
        .option("checkpointLocation", "checkpoint")
        .trigger(Trigger.AvailableNow())
        .start("streamed")
        .awaitTermination();

    Launcher.main(new String[] {"canny", "in", "edges"});
  }
}
