package io.ocellus.jobs;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import io.ocellus.codec.ImageFiles;
import io.ocellus.spark.files.Kind;
import io.ocellus.spark.files.Listed;
import io.ocellus.spark.files.Listing;
import io.ocellus.spark.sink.Member;
import io.ocellus.spark.source.Field;
import io.ocellus.spark.source.FilesTable;
import io.ocellus.spark.source.OcellusSource;
import io.ocellus.spark.sql.ColumnTypes;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.Partition;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A job's rows, from a folder or a Parquet table.
 *
 * @param rows has {@code path}, {@code key}, {@code content}, and the three columns named here
 */
record Input(Dataset<Row> rows, Listing listing) {
  /** Where a row's files go, as one of the {@link Names}; NULL if its key says so. */
  static final String NAME = "ocellus name";

  static final String ERROR = "ocellus error";
  static final String SKIPPED = "ocellus skipped";

  static final String PATH = "path";
  static final String KEY = "key";
  static final String CONTENT = "content";

  /** Leaves out the output, should it lie inside the input. */
  static Input read(SparkSession spark, String location, String output, @Nullable String column) {
    Dataset<Row> files =
        spark
            .read()
            .format(OcellusSource.NAME)
            .option(FilesTable.WITH_SKIPPED, true)
            .option(FilesTable.EXCLUDE, output)
            .load(location);
    Listing listing = FilesTable.in(files).get(0).listing();
    if (column == null && listing.files().stream().anyMatch(Input::holdsImages)) {
      return new Input(
          files.select(
              col("*"),
              col(Field.NAME.column()).as(NAME),
              col(Field.ERROR.column()).as(ERROR),
              col(Field.SKIPPED.column()).as(SKIPPED)),
          listing);
    }
    List<Listed> table = listing.files().stream().filter(Input::isOfTable).toList();
    if (table.isEmpty()) {
      throw new Refusal(
          "the input %s holds no %s"
              .formatted(
                  location, column == null ? "images" : "Parquet files, which --column is for"));
    }
    return new Input(
        fromTable(
            spark
                .read()
                .option("basePath", table.get(0).root().describe(""))
                .option("__globPaths__", false)
                .option("mergeSchema", true)
                .parquet(table.stream().map(Listed::path).toArray(String[]::new)),
            Objects.requireNonNullElse(column, CONTENT)),
        listing);
  }

  /** Changes if a file does, or the way that the files are dealt to the parts. */
  String fingerprint(Partition[] parts) {
    MessageDigest digest = DigestUtils.getSha256Digest();
    listing.files().forEach(file -> DigestUtils.updateDigest(digest, file.entry() + "\n"));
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

  private static Dataset<Row> fromTable(Dataset<Row> table, String column) {
    Set<String> has = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    has.addAll(List.of(table.columns()));
    if (!has.contains(column)) {
      throw new Refusal(
          "the table has no column '%s'; --column takes one of %s".formatted(column, has));
    }
    Column content = col(Member.quoted(column));
    Column place = functions.concat_ws("/", col("_metadata.file_path"), col("_metadata.row_index"));
    Column path =
        functions.coalesce(has.contains(PATH) ? col(PATH).cast("string") : lit(null), place);
    Column key =
        functions.coalesce(
            has.contains(KEY) ? col(KEY).cast("string") : lit(null),
            functions.regexp_replace(path, "^([A-Za-z][A-Za-z0-9+.-]*:)?/+", ""));
    DataType type = table.select(content).schema().fields()[0].dataType();
    Column isMissing =
        ColumnTypes.isNamedFile(type) ? content.getField("bytes").isNull() : content.isNull();
    return table.withColumns(
        new TreeMap<>(
            Map.of(
                PATH,
                path,
                KEY,
                has.contains(KEY) || has.contains(PATH)
                    ? key
                    : functions.regexp_extract(place, "[^/]*/\\d+$", 0),
                CONTENT,
                content,
                NAME,
                lit(null).cast("string"),
                ERROR,
                functions.when(isMissing, "the column '%s' is NULL".formatted(column)),
                SKIPPED,
                lit(false))));
  }

  /** Spark takes names that start with a dot or an underscore for unfinished work. */
  private static boolean isOfTable(Listed file) {
    return file.name().endsWith(".parquet") && !file.name().matches("(.*/)?[._].*");
  }

  private static boolean holdsImages(Listed file) {
    if (file.kind() != Kind.IMAGE) {
      return file.kind() == Kind.SHARD;
    }
    try (InputStream in = file.open()) {
      return ImageFiles.extension(in.readNBytes(ImageFiles.HEAD_BYTES)) != null;
    } catch (IOException e) {
      return false;
    }
  }
}
