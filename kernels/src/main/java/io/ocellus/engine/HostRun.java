package io.ocellus.engine;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The {@code java} device: a row at a time, since batching would only spill the caches. */
record HostRun<T>(Iterator<Row<T>> rows, InJava java, @Nullable Counter cause) implements Run<T> {
  @Override
  public boolean hasNext() {
    return rows.hasNext();
  }

  @Override
  public Row<T> next() {
    return java.run(rows.next(), cause);
  }

  @Override
  public void close() {}
}
