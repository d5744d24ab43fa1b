package io.ocellus.jobs.platforms;

import static io.ocellus.jobs.Edges.CAT_EDGES;
import static org.assertj.core.api.Assertions.assertThat;

import io.ocellus.testing.Child;
import io.ocellus.testing.OtherJvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Table formats that keep their rows in Parquet files, and read those in ways of their own. */
class LakesIT {
  private static final List<String> LIBRARIES =
      List.of(
          "io.delta:delta-spark_2.12:3.3.2",
          "io.delta:delta-storage:3.3.2",
          "org.apache.iceberg:iceberg-spark-runtime-3.5_2.12:1.9.2");

  @Test
  void deltaAndIcebergGiveOpenCvsEdgesAndNoDeletedRow(@TempDir Path work) throws Exception {
    Spark spark = new Spark("3.5.10", "2.12", "3.5");
    List<String> jars = new ArrayList<>(List.of(spark.jar().toString()));
    for (String library : LIBRARIES) {
      jars.add(Child.answer("maven-jar", library));
    }
    Spark.Ended driver =
        spark.submit(
            OtherJvm.JAVA,
            work,
            List.of(
                "--master=local[1]",
                "--jars=" + String.join(",", jars),
                "--conf=spark.sql.extensions=io.ocellus.spark.OcellusExtensions,io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                "--conf=spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
                "--conf=spark.databricks.delta.snapshotPartitions=1",
                "--conf=spark.sql.catalog.ice=org.apache.iceberg.spark.SparkCatalog",
                "--conf=spark.sql.catalog.ice.type=hadoop",
                "--conf=spark.sql.catalog.ice.warehouse=" + work.resolve("ice"),
                "--conf=spark.ocellus.device=java",
                spark.compile(LakeProgram.class, work),
                Spark.CAT.toString()));

    assertThat(driver.output().lines())
        .as(driver.output())
        .contains("photos [[" + CAT_EDGES + "]]", "ice.photos [[" + CAT_EDGES + "]]");
  }
}
