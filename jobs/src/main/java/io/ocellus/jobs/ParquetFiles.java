package io.ocellus.jobs;

import io.ocellus.spark.files.HadoopSettings;
import io.ocellus.spark.table.ImageParquet;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.types.StructType;

/** Spark's Parquet writer without its commit protocol, which publishes nothing until a job ends. */
record ParquetFiles(OutputWriterFactory factory, StructType schema, HadoopSettings conf)
    implements Serializable {
  static ParquetFiles of(SparkSession spark, StructType schema) throws IOException {
    Job job = Job.getInstance(spark.sessionState().newHadoopConf());
    // PNG bytes neither repeat nor compress, and Parquet must check sizes before a row group
    // bursts.
    job.getConfiguration().setBoolean("parquet.enable.dictionary", false);
    job.getConfiguration().setInt("parquet.page.size.row.check.min", 1);
    job.getConfiguration().setInt("parquet.page.size.row.check.max", 8);
    job.getConfiguration().setInt("parquet.block.size", 32 << 20);
    job.getConfiguration().setInt("parquet.statistics.truncate.length", 64);
    StructType stored = schema.asNullable();
    OutputWriterFactory factory =
        new ImageParquet()
            .prepareWrite(
                spark,
                job,
                new scala.collection.immutable.Map.Map1<>("compression", "none"),
                stored);
    return new ParquetFiles(factory, stored, new HadoopSettings(job.getConfiguration()));
  }

  OutputWriter open(String path) {
    return factory.newInstance(
        path, schema, new TaskAttemptContextImpl(conf.value(), new TaskAttemptID()));
  }
}
