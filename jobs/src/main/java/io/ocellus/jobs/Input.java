package io.ocellus.jobs;

import static org.apache.spark.sql.functions.col;

import io.ocellus.codec.ImageFiles;
import io.ocellus.image.ImageException;
import io.ocellus.spark.files.Kind;
import io.ocellus.spark.files.Listed;
import io.ocellus.spark.files.Listing;
import io.ocellus.spark.files.Names;
import io.ocellus.spark.source.Field;
import io.ocellus.spark.source.FilesTable;
import io.ocellus.spark.source.OcellusSource;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.Partition;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.jspecify.annotations.Nullable;

/**
 * A job's rows, from a folder or a Parquet table.
 *
 * @param rows has all the columns named here
 * @param table null for a folder
 */
record Input(Dataset<Row> rows, Listing listing, @Nullable Table table) {
  /** Where a row's files go, as one of the {@link Names}; NULL if its key says so. */
  static final String NAME = "ocellus name";

  static final String ERROR = "ocellus error";
  static final String SKIPPED = "ocellus skipped";

  static final String PATH = "path";
  static final String KEY = "key";
  static final String CONTENT = "content";

  /** The options are those of the source. */
  static Input read(
      SparkSession spark, String location, Map<String, String> options, @Nullable String column) {
    Dataset<Row> files =
        spark
            .read()
            .format(OcellusSource.NAME)
            .options(options)
            .option(FilesTable.WITH_SKIPPED, true)
            .load(location);
    Listing listing =
        ((FilesTable) ((DataSourceV2Relation) files.queryExecution().analyzed()).table()).listing();
    if (column == null && listing.files().stream().anyMatch(file -> whyNoImage(file) == null)) {
      return new Input(
          files.select(
              col("*"),
              col(Field.NAME.column()).as(NAME),
              col(Field.ERROR.column()).as(ERROR),
              col(Field.SKIPPED.column()).as(SKIPPED)),
          listing,
          null);
    }
    Table table = Table.in(listing);
    if (table.sound().isEmpty()) {
      String example =
          listing.files().stream()
              .filter(file -> file.kind() == Kind.IMAGE && column == null)
              .findFirst()
              .map(file -> " (%s: %s)".formatted(Names.text(file.name()), whyNoImage(file)))
              .orElse("");
      throw new Refusal(
          "the input %s holds no %s%s"
              .formatted(location, column == null ? "images" : "whole Parquet file", example));
    }
    return new Input(
        table.read(spark, Objects.requireNonNullElse(column, CONTENT)), listing, table);
  }

  /** Whether the user may have meant a table, though the folder has images too. */
  boolean skipsParquet() {
    return table == null
        && listing.files().stream().noneMatch(file -> file.kind() == Kind.SHARD)
        && listing.files().stream().anyMatch(file -> file.name().endsWith(".parquet"));
  }

  /** Changes if a file does, or the way that the files are dealt to the parts. */
  String fingerprint(Partition[] parts) {
    MessageDigest digest = DigestUtils.getSha256Digest();
    for (Listed file : listing.files()) {
      DigestUtils.updateDigest(
          digest, file.name() + " " + file.entry().bytes() + " " + file.entry().modified() + "\n");
    }
    for (Partition part : parts) {
      DigestUtils.updateDigest(digest, "\n");
      if (part instanceof FilePartition splits) {
        for (PartitionedFile split : splits.files()) {
          DigestUtils.updateDigest(
              digest, split.filePath() + " " + split.start() + " " + split.length());
        }
      }
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private static @Nullable String whyNoImage(Listed file) {
    if (file.kind() != Kind.IMAGE) {
      return file.kind() == Kind.SHARD ? null : "it is skipped";
    }
    try (InputStream in = file.open()) {
      ImageFiles.requireSupported(in.readNBytes(ImageFiles.HEAD_BYTES));
      return null;
    } catch (IOException | ImageException e) {
      return String.valueOf(e.getMessage());
    }
  }
}
