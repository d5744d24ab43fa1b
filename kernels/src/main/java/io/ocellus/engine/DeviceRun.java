package io.ocellus.engine;

import io.ocellus.pipeline.Pipeline;
import io.ocellus.runtime.Context;
import io.ocellus.runtime.Lane;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps two batches under way, so that the host prepares one while the device runs the other. */
final class DeviceRun<T> implements Run<T> {
  private record UnderWay<T>(Iterator<Batcher.Planned<T>> rows, Batch batch) {}

  private final Context context;
  private final Pipeline pipeline;
  private final long maxPixels;
  private final Batcher<T> batcher;
  private final Counter.Sink counts;
  private final Deque<UnderWay<T>> underWay = new ArrayDeque<>();
  private @Nullable Lane lane;
  private boolean closed;

  /** Nothing is read ahead until the first batch has been taken whole. */
  private int depth = 1;

  /** How many planned rows of the oldest batch have been taken. */
  private int taken;

  DeviceRun(
      Context context,
      Pipeline pipeline,
      EngineOptions options,
      Iterator<Row<T>> rows,
      Counter.Sink counts) {
    this.context = context;
    this.pipeline = pipeline;
    this.maxPixels = options.maxPixels();
    this.batcher = new Batcher<>(context, pipeline, options, rows);
    this.counts = counts;
  }

  @Override
  public synchronized boolean hasNext() {
    while (!closed && underWay.size() < depth) {
      List<Batcher.Planned<T>> rows = batcher.next();
      if (rows.isEmpty()) {
        break;
      }
      start(rows);
    }
    if (underWay.isEmpty()) {
      close();
      batcher.throwSourceFailure();
    }
    return !underWay.isEmpty();
  }

  @Override
  public synchronized Row<T> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    UnderWay<T> oldest = underWay.getFirst();
    Batcher.Planned<T> planned = oldest.rows().next();
    RowPlan plan = planned.plan();
    @Nullable Object[] outputs = plan == null ? null : oldest.batch().outputs(taken++);
    if (!oldest.rows().hasNext()) {
      underWay.removeFirst().batch().close();
      taken = 0;
      depth = 2;
    }
    int onDevice = plan == null || outputs == null ? 0 : plan.deviceDecodes();
    counts.add(Counter.ROWS, 1);
    counts.add(Counter.DECODED_ON_DEVICE, onDevice);
    counts.add(Counter.DECODED_ON_HOST, pipeline.decodes(planned.row().values()) - onDevice);
    if (outputs == null) {
      counts.add(Counter.ROWS_IN_JAVA, 1);
      outputs = pipeline.onHost(planned.row().values(), maxPixels);
    }
    return planned.row().with(outputs);
  }

  @Override
  public synchronized void close() {
    closed = true;
    try (Lane leased = lane;
        Batch first = takeBatch();
        Batch second = takeBatch()) {
      lane = null;
    }
  }

  private @Nullable Batch takeBatch() {
    return underWay.isEmpty() ? null : underWay.removeFirst().batch();
  }

  private void start(List<Batcher.Planned<T>> rows) {
    if (lane == null) {
      lane = context.leaseLane();
    }
    Batch batch =
        new Batch(
            context, rows.stream().map(Batcher.Planned::plan).filter(Objects::nonNull).toList());
    underWay.addLast(new UnderWay<>(rows.iterator(), batch));
    batch.fill();
    batch.submit(lane);
    counts.add(Counter.BATCHES, 1);
  }
}
