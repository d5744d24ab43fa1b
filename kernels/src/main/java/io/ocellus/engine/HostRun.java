package io.ocellus.engine;

import io.ocellus.pipeline.Pipeline;
import java.util.Iterator;

/** The {@code java} device: a row at a time, since batching would only spill the caches. */
record HostRun<T>(Pipeline pipeline, long maxPixels, Iterator<Row<T>> rows, Counter.Sink counts)
    implements Run<T> {
  @Override
  public boolean hasNext() {
    return rows.hasNext();
  }

  @Override
  public Row<T> next() {
    Row<T> row = rows.next();
    counts.add(Counter.ROWS, 1);
    counts.add(Counter.ROWS_IN_JAVA, 1);
    counts.add(Counter.DECODED_ON_HOST, pipeline.decodes(row.values()));
    return row.with(pipeline.onHost(row.values(), maxPixels));
  }

  @Override
  public void close() {}
}
