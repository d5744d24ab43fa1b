package io.ocellus.engine;

import io.ocellus.pipeline.HostBackend;
import io.ocellus.pipeline.Pipeline;
import org.jspecify.annotations.Nullable;

/** Runs rows on the host, and counts them. */
record InJava(Pipeline pipeline, long maxPixels, Counter.Sink counts) {
  /** The cause is null where Java was asked for. */
  <T> Row<T> run(Row<T> row, @Nullable Counter cause) {
    long start = System.nanoTime();
    HostBackend backend = new HostBackend();
    @Nullable Object[] outputs = pipeline.evaluate(row.values(), maxPixels, backend);
    counts.add(Counter.JAVA_TIME, System.nanoTime() - start - backend.decodeNanos());
    counts.add(Counter.HOST_DECODE_TIME, backend.decodeNanos());
    counts.add(Counter.ROWS, 1);
    counts.add(Counter.PIXELS, backend.inputPixels());
    counts.add(Counter.ROWS_IN_JAVA, 1);
    counts.add(Counter.DECODED_ON_HOST, pipeline.decodes(row.values()));
    if (cause != null) {
      counts.add(cause, 1);
    }
    return row.with(outputs);
  }
}
