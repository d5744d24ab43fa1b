package io.ocellus.spark.sink;

import io.ocellus.spark.commit.BadName;
import io.ocellus.spark.commit.PartAttempt;
import io.ocellus.spark.commit.RowWriter;
import io.ocellus.spark.commit.RowWriter.OnRefusal;
import io.ocellus.spark.commit.Totals;
import io.ocellus.spark.commit.Write;
import io.ocellus.spark.files.Names;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;

/** Writes one partition of {@link SinkRow}s, and accounts for each. */
public record SinkTask<T>(Caller caller, Destination<T> destination, RowCounts counts)
    implements Write.Work {
  @Override
  public Totals run(PartAttempt part, Iterator<InternalRow> rows) throws IOException {
    String stem = caller.stem(part.write(), part.index());
    ErrorList errors = new ErrorList();
    long count = 0;
    long skipped = 0;
    long dropped = 0;
    try (RowWriter<T> writer = destination.open(part, stem)) {
      for (; rows.hasNext(); count++) {
        InternalRow row = rows.next();
        if (row.getBoolean(SinkRow.IS_SKIPPED)) {
          skipped++;
        } else if (!row.isNullAt(SinkRow.REASON)) {
          lister(count, row, errors).accept(row.getString(SinkRow.REASON));
        } else if (!row.getBoolean(SinkRow.IS_KEPT)) {
          dropped++;
        } else if (!write(row, writer, onRefusal(count, row, errors))) {
          dropped++;
        }
      }
      writer.finish();
    }
    if (caller != Caller.DATA_FRAME) {
      errors.save(part, stem);
    }
    Totals totals =
        new Totals(count - errors.size() - skipped - dropped, errors.size(), skipped, dropped);
    counts.addPart(totals.outputs());
    return totals;
  }

  /** Says no if the row is left out. */
  private boolean write(InternalRow row, RowWriter<T> writer, OnRefusal onRefusal)
      throws IOException {
    if (row.isNullAt(SinkRow.KEY)) {
      throw new BadName("a row's key is NULL");
    }
    String key = row.getString(SinkRow.KEY);
    String name = row.isNullAt(SinkRow.NAME) ? Names.of(key) : row.getString(SinkRow.NAME);
    try {
      T content = destination.content(row, name, caller);
      if (content != null) {
        counts.withResult().add(destination.hasResult(row) ? 1 : 0);
        writer.write(key, name, content, onRefusal);
      } else if (caller != Caller.DATA_FRAME) {
        throw new BadName("every value is NULL");
      } else {
        counts.allNull().add(1);
      }
      return content != null;
    } catch (BadName e) {
      onRefusal.accept(e);
      return true;
    }
  }

  private OnRefusal onRefusal(long number, InternalRow row, ErrorList errors) {
    if (caller == Caller.DATA_FRAME) {
      return reason -> {
        throw reason;
      };
    }
    Consumer<String> lister = lister(number, row, errors);
    return reason -> lister.accept("the result cannot be written: " + reason.getMessage());
  }

  /** Lists the row with a reason, also once Spark has reused it for another. */
  private Consumer<String> lister(long number, InternalRow row, ErrorList errors) {
    String path = row.getString(SinkRow.PATH);
    Map<String, String> marks = new TreeMap<>();
    if (!row.isNullAt(SinkRow.STAMP)) {
      marks.put(ErrorList.STAMP, row.getString(SinkRow.STAMP));
    }
    if (caller == Caller.FETCH) {
      marks.put(ErrorList.KEY, row.getString(SinkRow.KEY));
    }
    return reason -> errors.add(number, path, marks, reason);
  }
}
