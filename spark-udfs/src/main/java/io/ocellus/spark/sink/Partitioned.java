package io.ocellus.spark.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ocellus.spark.commit.BadName;
import io.ocellus.spark.commit.PartAttempt;
import io.ocellus.spark.commit.RowWriter;
import io.ocellus.spark.commit.SampleWriter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.jspecify.annotations.Nullable;

/** Puts each sample into the folder {@code column=value}, with a level for each of the columns. */
record Partitioned(SampleLayout layout, List<String> columns)
    implements Destination<Partitioned.Sample> {
  private static final int LONGEST_NAME = 255;

  /** The folder is text, and ends in a slash. */
  record Sample(String folder, Map<String, byte[]> files) {}

  @Override
  public RowWriter<Sample> open(PartAttempt part, String stem) throws IOException {
    SampleWriter writer = layout.open(part, stem);
    return new RowWriter<>() {
      @Override
      public void write(String key, String name, Sample sample, OnRefusal later)
          throws IOException {
        writer.enter(sample.folder());
        writer.write(key, name, sample.files(), later);
      }

      @Override
      public void finish() throws IOException {
        writer.finish();
      }

      @Override
      public void close() {
        writer.close();
      }
    };
  }

  @Override
  public @Nullable Sample content(InternalRow row, String name, Caller caller) throws BadName {
    Map<String, byte[]> files = layout.content(row, name, caller);
    return files == null ? null : new Sample(folder(row.getArray(SinkRow.PARTITION)), files);
  }

  @Override
  public boolean hasResult(InternalRow row) {
    return layout.hasResult(row);
  }

  private String folder(ArrayData values) throws BadName {
    StringBuilder folder = new StringBuilder();
    for (int i = 0; i < columns.size(); i++) {
      String value = values.getUTF8String(i).toString();
      String step = ExternalCatalogUtils.getPartitionPathString(columns.get(i), value);
      // Spark does not escape a NUL. One limit for all stores lets an output be copied to any.
      if (step.contains("\0") || step.getBytes(UTF_8).length > LONGEST_NAME) {
        throw new BadName(
            "partitionBy gives the folder '%s', but its name must have no NUL and at most %d bytes"
                .formatted(StringUtils.abbreviate(step, 80).replace("\0", "%00"), LONGEST_NAME));
      }
      folder.append(step).append('/');
    }
    return folder.toString();
  }
}
