package io.ocellus.engine;

import io.ocellus.image.Image;
import io.ocellus.pipeline.Pipeline;
import io.ocellus.runtime.Context;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans rows and cuts them into batches that are bounded in bytes. */
final class Batcher<T> {
  /** A row, with its plan if it fits the device's memory. */
  record Planned<T>(Row<T> row, @Nullable RowPlan plan, long hostBytes) {
    long deviceBytes() {
      return plan == null ? 0 : plan.deviceBytes();
    }
  }

  /** Batches start small and grow, so that a query with a limit computes little. */
  private static final int FIRST_ROWS = 4;

  private static final int GROWTH = 4;
  private static final int MOST_ROWS = 4096;

  /** Scratch and intermediate images take about this multiple of what crosses the bus. */
  private static final int DEVICE_BYTES_PER_HOST_BYTE = 8;

  private final Pipeline pipeline;
  private final BitSet wantedNodes;
  private final Iterator<Row<T>> rows;
  private final long maxPixels;
  private final long largestPinned;
  private final long largestArena;
  private final long hostLimit;
  private final long deviceLimit;
  private boolean ended;
  private int rowLimit = FIRST_ROWS;
  private @Nullable Planned<T> heldOver;
  private @Nullable Exception sourceFailure;

  Batcher(Context context, Pipeline pipeline, EngineOptions options, Iterator<Row<T>> rows) {
    this.pipeline = pipeline;
    this.wantedNodes = pipeline.wantedNodes();
    this.rows = rows;
    this.maxPixels = options.maxPixels();
    this.largestPinned = context.pinnedMemory().largestBlock();
    this.largestArena = context.deviceMemory().largestBlock();
    this.hostLimit = Math.min(options.batchBytes(), largestPinned);
    this.deviceLimit = Math.min(hostLimit * DEVICE_BYTES_PER_HOST_BYTE, largestArena);
  }

  /** The next batch's rows; none at the end. */
  List<Planned<T>> next() {
    List<Planned<T>> batch = new ArrayList<>();
    long hostBytes = 0;
    long deviceBytes = 0;
    while (batch.size() < rowLimit) {
      Planned<T> planned = heldOver == null ? read() : heldOver;
      if (planned == null) {
        break;
      }
      hostBytes += planned.hostBytes();
      deviceBytes += planned.deviceBytes();
      if (!batch.isEmpty() && (hostBytes > hostLimit || deviceBytes > deviceLimit)) {
        heldOver = planned;
        break;
      }
      heldOver = null;
      batch.add(planned);
    }
    rowLimit = Math.min(rowLimit * GROWTH, MOST_ROWS);
    return batch;
  }

  /** A failure met while reading ahead counts only once the rows before it have been taken. */
  @SuppressWarnings("unchecked") // Scala's iterators throw checked exceptions without saying so.
  <E extends Exception> void throwSourceFailure() throws E {
    if (sourceFailure != null) {
      throw (E) sourceFailure;
    }
  }

  private @Nullable Planned<T> read() {
    Row<T> row;
    try {
      ended = ended || !rows.hasNext();
      if (ended) {
        return null;
      }
      row = rows.next();
    } catch (Exception e) {
      sourceFailure = e;
      ended = true;
      return null;
    }
    RowPlan plan = new RowPlan(pipeline, wantedNodes, row.values(), maxPixels);
    boolean fits = plan.pinnedBytes() <= largestPinned && plan.deviceBytes() <= largestArena;
    return new Planned<>(row, fits ? plan : null, Math.max(plan.pinnedBytes(), heapBytes(row)));
  }

  private static long heapBytes(Row<?> row) {
    long bytes = row.carriedBytes();
    for (Object value : row.values()) {
      if (value instanceof byte[] file) {
        bytes += file.length;
      } else if (value instanceof Image image) {
        bytes += image.data().length;
      } else if (value instanceof Image[] images) {
        bytes += Arrays.stream(images).mapToLong(image -> image.data().length).sum();
      }
    }
    return bytes;
  }
}
