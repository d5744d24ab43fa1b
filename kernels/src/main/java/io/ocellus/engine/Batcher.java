package io.ocellus.engine;

import io.ocellus.device.Span;
import io.ocellus.graph.Frame;
import io.ocellus.graph.PixelLimit;
import io.ocellus.runtime.Context;
import io.ocellus.schedule.Tables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Plans the stages that are ready, reads rows for more, and cuts them into batches bounded in
 * bytes.
 */
final class Batcher {
  /** Decides what does not go to the device. */
  interface Gate {
    /** If not, it has taken the frame over. */
    boolean passes(Frame<RowState> frame);

    /** If not, it has ended the stage. */
    boolean passes(DeviceStage stage, Context context);
  }

  /** Batches start small and grow, so that a query that stops early computes little. */
  private static final int FIRST_ROWS = 4;

  private static final int GROWTH = 4;
  private static final int SUCCESSES_TO_GROW = 4;
  private static final int MOST_ROWS = 4096;

  /**
   * A JPEG's scratch and images take about this multiple of its file. With less, batches get too
   * short to hide the wait for a turn on a card that executors share.
   */
  private static final int DEVICE_BYTES_PER_HOST_BYTE = 16;

  private final RowWindow<?> window;
  private final Gate gate;
  private final PixelLimit limit;
  private final long batchBytes;
  private final long launchSteps;
  private final Tables tables = new Tables();

  /** The stage that did not fit the last batch. */
  private @Nullable DeviceStage spare;

  private long mostDeviceBytes;
  private long windowBytes;
  private long rowsBatched;
  private int rowLimit = FIRST_ROWS;
  private int successes;
  private boolean hasLaterStages;

  Batcher(RowWindow<?> window, Gate gate, Engine engine) {
    EngineOptions options = engine.options();
    this.launchSteps = engine.card().launchSteps();
    this.window = window;
    this.gate = gate;
    this.limit = new PixelLimit(options.maxPixels());
    this.batchBytes = Math.min(options.batchBytes(), Integer.MAX_VALUE);
    this.mostDeviceBytes = batchBytes * DEVICE_BYTES_PER_HOST_BYTE;
  }

  /** The next batch's stages; none if nothing can go on. */
  List<DeviceStage> next(Context context, boolean mayRead) {
    // Each task has two batches under way, and keeps the images of about two more.
    int batches = 2 * context.leasedLanes();
    long hostLimit = Math.min(batchBytes, context.pinnedMemory().share(batches));
    long deviceLimit =
        Math.min(
            mostDeviceBytes, context.deviceMemory().share(hasLaterStages ? 2 * batches : batches));
    windowBytes = mayRead ? 2 * hostLimit : 0;
    List<DeviceStage> batch = new ArrayList<>();
    Set<Span.Allocation> carried = new HashSet<>();
    long hostBytes = 0;
    long deviceBytes = 0;
    while (batch.size() < MOST_ROWS && hostBytes < hostLimit) {
      DeviceStage stage = nextStage(context, batch.isEmpty());
      if (stage == null) {
        break;
      }
      long carriedBytes = stage.plan.carryInto(carried);
      hostBytes += stage.hostBytes();
      deviceBytes += stage.plan.ownDeviceBytes() + carriedBytes;
      if (batch.isEmpty()) {
        // Or else a large photo would be copied once for each of its tiles. A small one must not
        // raise the limit: the pool would round that up to twice the task's share.
        long raised = Math.min(deviceLimit + carriedBytes, context.deviceMemory().largestBlock());
        deviceLimit = carriedBytes > deviceLimit / 2 ? raised : deviceLimit;
      } else if (hostBytes > hostLimit || deviceBytes > deviceLimit) {
        spare = stage;
        break;
      }
      batch.add(stage);
    }
    if (window.rowsRead() > rowsBatched) {
      rowsBatched = window.rowsRead();
      rowLimit = Math.min(rowLimit * GROWTH, MOST_ROWS);
    }
    return batch;
  }

  void awaitAnswer() {
    window.awaitAnswer(windowBytes);
  }

  boolean hasSpare() {
    return spare != null;
  }

  /** Puts what it has planned ahead back on the agenda. */
  void undo() {
    if (spare != null) {
      spare.stage.undo();
      spare = null;
    }
  }

  /** Memory that was short may be free again. */
  void succeeded() {
    if (++successes % SUCCESSES_TO_GROW == 0) {
      mostDeviceBytes = Math.min(2 * mostDeviceBytes + 2, batchBytes * DEVICE_BYTES_PER_HOST_BYTE);
    }
  }

  /** Makes the next batches half the size of this one. */
  void halve(List<DeviceStage> batch) {
    successes = 0;
    mostDeviceBytes = batch.stream().mapToLong(stage -> stage.plan.ownDeviceBytes()).sum() / 2 - 1;
  }

  /** A batch does not begin once the first row can leave. */
  private @Nullable DeviceStage nextStage(Context context, boolean isFirst) {
    DeviceStage stage = spare;
    spare = null;
    while (stage == null && !(isFirst && window.first().isDone()) && hasFrame()) {
      Frame<RowState> frame = window.agenda().remove();
      stage = gate.passes(frame) ? DeviceStage.of(frame, limit, tables, launchSteps) : null;
      if (stage != null) {
        stage.plan.seal();
        hasLaterStages |= !stage.stage.isLast() && !stage.stage.keepsOnlyTensors();
        stage = gate.passes(stage, context) ? stage : null;
      }
    }
    return stage;
  }

  private boolean hasFrame() {
    while (window.agenda().isEmpty()) {
      if (!window.feed(windowBytes, window.rowsRead() - rowsBatched < rowLimit)) {
        return false;
      }
    }
    return true;
  }
}
