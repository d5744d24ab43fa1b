package io.ocellus.spark.source;

import io.ocellus.spark.files.Kind;
import io.ocellus.spark.files.Listed;
import io.ocellus.spark.files.Slice;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * What a task needs to read any part of a scan.
 *
 * @param showsErrors whether the query sees {@code _error}, so that the log need not
 */
record Readers(
    RowKind kind,
    List<Field> fields,
    SampleKeys keys,
    boolean showsErrors,
    boolean withSkipped,
    boolean ignoresMissing,
    boolean ignoresCorrupt)
    implements PartitionReaderFactory {
  private record Part(Slice slice) implements InputPartition {}

  static Readers of(
      CaseInsensitiveStringMap options, List<Field> asked, List<Field> given, SampleKeys keys) {
    return new Readers(
        RowKind.of(options),
        given,
        keys,
        asked.contains(Field.ERROR),
        SourceOption.WITH_SKIPPED.isOn(options),
        SourceOption.IGNORE_MISSING_FILES.isOn(options),
        SourceOption.IGNORE_CORRUPT_FILES.isOn(options));
  }

  static InputPartition[] partitions(List<Slice> parts) {
    return parts.stream().map(Part::new).toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition part) {
    Slice slice = ((Part) part).slice();
    return new PartReader(kind == RowKind.SAMPLE ? samples(slice) : files(slice), this);
  }

  /** Whether the options leave a row out. */
  boolean hides(Content content) {
    if (content.error() == null) {
      return content.isSkipped() && !withSkipped;
    }
    return content.isMissing() ? ignoresMissing : ignoresCorrupt;
  }

  private Rows files(Slice slice) {
    return new FileRows(
        slice, new NeededColumns(needs(Field.CONTENT, Field.ERROR), needs(Field.SIDECARS)));
  }

  private Rows samples(Slice slice) {
    boolean reads = needs(Field.FILES, Field.ERROR, Field.IMAGE);
    NeededColumns needed = new NeededColumns(reads, reads);
    Listed first = slice.files().findFirst().orElseThrow();
    return first.kind() == Kind.SHARD
        ? new WholeShardSamples(first, needed, keys)
        : new FolderSamples(slice, needed, keys);
  }

  private boolean needs(Field... any) {
    return Arrays.stream(any).anyMatch(fields::contains);
  }
}
