package io.ocellus.spark.parquet;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;

/** What a Parquet file says of itself. */
record Footer(FileSystem store, Path file, ParquetMetadata metadata) {
  /** Spark's vectors take about this for a value and its levels, however well it is encoded. */
  private static final int VECTOR_BYTES = 16;

  /** Empty if it cannot be read. Spark's reader then says why. */
  static Optional<Footer> of(Path file, Configuration conf) {
    try (ParquetFileReader reader =
        ParquetFileReader.open(
            HadoopInputFile.fromPath(file, conf), HadoopReadOptions.builder(conf, file).build())) {
      return Optional.of(new Footer(file.getFileSystem(conf), file, reader.getFooter()));
    } catch (IOException | RuntimeException e) {
      return Optional.empty();
    }
  }

  MessageType schema() {
    return metadata.getFileMetaData().getSchema();
  }

  /** Whether it has plain bytes by exactly these names, and no name that differs only in case. */
  boolean hasBytesAt(List<String> path) {
    Type type = schema();
    for (String name : path) {
      List<Type> alike =
          type.isPrimitive()
              ? List.of()
              : type.asGroupType().getFields().stream()
                  .filter(field -> field.getName().equalsIgnoreCase(name))
                  .toList();
      if (alike.size() != 1) {
        return false;
      }
      type = alike.get(0);
      if (!type.getName().equals(name)
          || type.isRepetition(Type.Repetition.REPEATED)
          || type.getLogicalTypeAnnotation() != null) {
        return false;
      }
    }
    return type.isPrimitive()
        && type.asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BINARY;
  }

  /** What some columns take for a row in memory, in the group where that is the most. */
  long rowBytes(Predicate<List<String>> columns) {
    long most = 0;
    for (BlockMetaData group : metadata.getBlocks()) {
      long bytes =
          group.getColumns().stream()
              .filter(
                  chunk -> !chunk.isEncrypted() && columns.test(List.of(chunk.getPath().toArray())))
              .mapToLong(
                  chunk ->
                      Math.max(
                          chunk.getTotalUncompressedSize(), VECTOR_BYTES * chunk.getValueCount()))
              .sum();
      most = Math.max(most, bytes / Math.max(1, group.getRowCount()));
    }
    return most;
  }
}
