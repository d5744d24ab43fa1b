package io.ocellus.jobs;

import io.ocellus.spark.sink.BadName;
import io.ocellus.spark.sink.Format;
import io.ocellus.spark.sink.Member;
import io.ocellus.spark.sink.Output;
import io.ocellus.spark.sink.SampleWriter;
import io.ocellus.spark.sink.ShardSize;
import io.ocellus.spark.sink.ShardWriter;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/** One part of a job: its files, then the list of its errors, and last the mark that it is done. */
record PartTask(
    Output output,
    Format format,
    List<Member> members,
    @Nullable ParquetFiles table,
    LongAccumulator finished)
    implements Serializable {
  /** Gives no rows, so that no class need be known to Kryo. */
  Iterator<String> run(int part, Iterator<InternalRow> rows) throws IOException {
    String name = String.format(Locale.ROOT, "part-%05d", part);
    Totals totals = Totals.NONE;
    ErrorList errors = new ErrorList();
    try (PartWriter writer = writer(name)) {
      while (rows.hasNext()) {
        totals = totals.plus(take(rows.next(), writer, errors));
      }
      Output.claimPartition();
      writer.commit();
    }
    errors.save(output, name);
    new Journal(output).markDone(part, totals);
    finished.add(1);
    return Collections.emptyIterator();
  }

  private PartWriter writer(String name) {
    if (table != null) {
      return new PartWriter.OfParquet(output, name, table);
    }
    return new PartWriter.OfSamples(
        format == Format.TAR
            ? new ShardWriter(output, name, ShardSize.DEFAULT)
            : SampleWriter.ofFiles(output),
        members);
  }

  private static Totals take(InternalRow row, PartWriter writer, ErrorList errors)
      throws IOException {
    if (row.getBoolean(Product.SKIPPED)) {
      return Totals.SKIPPED;
    }
    if (!row.isNullAt(Product.REASON)) {
      return list(row, row.getUTF8String(Product.REASON).toString(), errors);
    }
    if (!row.getBoolean(Product.KEPT)) {
      return Totals.DROPPED;
    }
    try {
      writer.write(row);
      return Totals.OUTPUT;
    } catch (BadName e) {
      return list(row, "the result cannot be written: " + e.getMessage(), errors);
    }
  }

  private static Totals list(InternalRow row, String reason, ErrorList errors) {
    errors.add(row.getUTF8String(Product.PATH).toString(), reason);
    return Totals.ERROR;
  }
}
