package io.ocellus.spark.sink;

import io.ocellus.spark.commit.Draft;
import io.ocellus.spark.commit.LedgerLine;
import io.ocellus.spark.commit.PartAttempt;
import io.ocellus.spark.commit.RowWriter;
import io.ocellus.spark.commit.RowWriter.OnRefusal;
import io.ocellus.spark.files.HadoopSettings;
import io.ocellus.spark.parquet.NoLargeBounds;
import io.ocellus.spark.parquet.SizeParquetInBytes;
import io.ocellus.spark.table.ImageFooter;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.StructType;

/** Spark's Parquet writer without its commit protocol, which publishes nothing until a job ends. */
public record ParquetFiles(OutputWriterFactory factory, StructType schema, HadoopSettings conf)
    implements Destination<InternalRow> {
  public static ParquetFiles of(SparkSession spark, StructType schema) throws IOException {
    Job job = Job.getInstance(spark.sessionState().newHadoopConf());
    SizeParquetInBytes.CHECKS.forEach(job.getConfiguration()::set);
    job.getConfiguration().setInt("parquet.block.size", 32 << 20);
    // PNG bytes neither repeat nor compress.
    job.getConfiguration().setBoolean("parquet.enable.dictionary", false);
    job.getConfiguration().setInt("parquet.statistics.truncate.length", 64);
    StructType stored = schema.asNullable();
    OutputWriterFactory factory =
        new ParquetFileFormat()
            .prepareWrite(
                spark,
                job,
                new scala.collection.immutable.Map.Map1<>("compression", "none"),
                stored);
    ImageFooter.addTo(job);
    return new ParquetFiles(
        NoLargeBounds.of(factory), stored, new HadoopSettings(job.getConfiguration()));
  }

  @Override
  public InternalRow content(InternalRow row, String name, Caller caller) {
    return row.getStruct(SinkRow.PAYLOAD, schema.size());
  }

  @Override
  public RowWriter<InternalRow> open(PartAttempt part, String stem) throws IOException {
    String file = stem + ".parquet";
    Draft draft = part.draft(file);
    TaskAttemptContextImpl task = new TaskAttemptContextImpl(conf.value(), new TaskAttemptID());
    OutputWriter writer = factory.newInstance(draft.location(), schema, task);
    return new RowWriter<>() {
      private boolean isClosed;

      @Override
      public void write(String key, String name, InternalRow columns, OnRefusal later) {
        writer.write(columns);
      }

      @Override
      public void finish() throws IOException {
        close();
        part.finish(draft);
        part.list(new LedgerLine(file, "", List.of()));
      }

      @Override
      public void close() {
        if (!isClosed) {
          isClosed = true;
          writer.close();
        }
      }
    };
  }
}
