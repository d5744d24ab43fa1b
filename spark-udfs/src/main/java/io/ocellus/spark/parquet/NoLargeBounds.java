package io.ocellus.spark.parquet;

import java.util.List;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.parquet.column.statistics.BinaryStatistics;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.types.StructType;

/**
 * Parquet keeps each row group's least and greatest value until the file ends, only to leave large
 * ones out of the footer. Those are two images a group, so this drops them at once.
 */
public final class NoLargeBounds extends OutputWriterFactory {
  private final OutputWriterFactory parquet;

  private NoLargeBounds(OutputWriterFactory parquet) {
    this.parquet = parquet;
  }

  /** An old Java can verify a caller of this without loading the class. */
  public static OutputWriterFactory of(OutputWriterFactory parquet) {
    return new NoLargeBounds(parquet);
  }

  @Override
  public String getFileExtension(TaskAttemptContext task) {
    return parquet.getFileExtension(task);
  }

  @Override
  public OutputWriter newInstance(String path, StructType schema, TaskAttemptContext task) {
    OutputWriter file = parquet.newInstance(path, schema, task);
    List<?> groups = groups(file);
    return new OutputWriter() {
      private int seen;

      @Override
      public void write(InternalRow row) {
        file.write(row);
        while (seen < groups.size()) {
          ((BlockMetaData) groups.get(seen++)).getColumns().forEach(NoLargeBounds::trim);
        }
      }

      @Override
      public void close() {
        file.close();
      }

      @Override
      public String path() {
        return file.path();
      }
    };
  }

  /**
   * The writer's own list of those that it has written. A build that keeps it elsewhere goes
   * without.
   */
  private static List<?> groups(OutputWriter file) {
    try {
      Object part = file;
      for (String field :
          List.of("recordWriter", "internalWriter", "parquetFileWriter", "blocks")) {
        part = FieldUtils.readField(part, field, true);
      }
      return (List<?>) part;
    } catch (IllegalAccessException | IllegalArgumentException e) {
      return List.of();
    }
  }

  private static void trim(ColumnChunkMetaData chunk) {
    if (chunk.getStatistics() instanceof BinaryStatistics bounds
        && !bounds.isSmallerThan(ParquetMetadataConverter.MAX_STATS_SIZE)) {
      try {
        FieldUtils.writeField(bounds, "hasNonNullValue", false, true);
        FieldUtils.writeField(bounds, "min", null, true);
        FieldUtils.writeField(bounds, "max", null, true);
      } catch (IllegalAccessException e) {
        throw new LinkageError("cannot drop Parquet's bounds", e);
      }
    }
  }
}
