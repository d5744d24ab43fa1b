package io.ocellus.jobs.platforms;

import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** A driver that takes a photo through Delta and Iceberg, beside a deleted row that is no image. */
public final class LakeProgram {
  private LakeProgram() {}

  public static void main(String[] arguments) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark.read().format("ocellus").load(arguments[0]).createOrReplaceTempView("cat");
    // With these, the deleted row stays in its Parquet file, and Delta's columns go by other names.
    Map<String, String> tables =
        Map.of(
            "photos",
            "delta TBLPROPERTIES ('delta.enableDeletionVectors' = true, 'delta.columnMapping.mode' = 'name')",
            "ice.photos",
            "iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')");
    tables.forEach(
        (table, kind) -> {
          spark.sql("CREATE TABLE " + table + " (id bigint, content binary) USING " + kind);
          spark.sql(
              "INSERT INTO "
                  + table
                  + " SELECT id, if(id = 1, content, X'00') FROM cat, range(0, 2, 1, 1)");
          spark.sql("DELETE FROM " + table + " WHERE id = 0");
          String edges = "img_canny(img_decode(content, 'gray'), 100, 200)";
          System.out.println(
              table
                  + " "
                  + spark
                      .sql("SELECT left(sha2(" + edges + ".data, 256), 16) FROM " + table)
                      .collectAsList());
        });
  }
}
