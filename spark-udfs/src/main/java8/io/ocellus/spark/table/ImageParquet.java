package io.ocellus.spark.table;

import io.ocellus.spark.parquet.NoLargeBounds;
import io.ocellus.spark.platform.Platform;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.StructType;

/** The format {@code ocellus-parquet}: Spark's Parquet, with an {@link ImageFooter}. */
public final class ImageParquet extends ParquetFileFormat {
  @Override
  public String shortName() {
    return "ocellus-parquet";
  }

  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark,
      Job job,
      scala.collection.immutable.Map<String, String> options,
      StructType schema) {
    Platform.require();
    // Hugging Face ignores the footer for a column that is declared to have no NULL.
    OutputWriterFactory factory = super.prepareWrite(spark, job, options, schema.asNullable());
    ImageFooter.addTo(job);
    return FilledFiles.of(spark, NoLargeBounds.of(factory));
  }
}
