package io.ocellus.engine;

import io.ocellus.device.Span.Region;
import io.ocellus.image.ImageException;
import io.ocellus.runtime.Context;
import io.ocellus.runtime.DeviceBuffer;
import io.ocellus.runtime.Event;
import io.ocellus.runtime.Lane;
import io.ocellus.runtime.PinnedBuffer;
import io.ocellus.runtime.Queue;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Rows that go through the device together: one upload, shared launches and one download. */
final class Batch implements AutoCloseable {
  /** The submitted batches that hold pooled memory. Other threads may spill them. */
  private static final Set<Batch> HOLDERS = ConcurrentHashMap.newKeySet();

  private final Thread owner = Thread.currentThread();
  private final Context context;
  private final List<RowPlan> plans;
  private final Placement placement;
  private final BitSet badFiles = new BitSet();
  private List<Launches.Joined> launches = List.of();
  private ByteBuffer mirror = ByteBuffer.allocate(0);
  private @Nullable PinnedBuffer pinned;
  private @Nullable DeviceBuffer arena;
  private @Nullable Event lastCommand;
  private int waits;

  /** Close it even if a later step throws. */
  Batch(Context context, List<RowPlan> plans) {
    this.context = context;
    this.plans = plans;
    this.placement = new Placement(plans);
  }

  /** Does the host's part: decodes and copies into pinned memory, and writes the tables. */
  void fill() {
    pinned = context.pinnedMemory().acquire(mirrorBytes(), this::spillOthers);
    mirror = pinned.memory();

    Launches joined = new Launches();
    for (int row = 0; row < plans.size(); row++) {
      Placement.Share share = placement.share(row);
      try {
        plans
            .get(row)
            .uploads()
            .forEach(upload -> upload.filler().fill(mirror, share.onHost(upload.span())));
        joined.add(plans.get(row), share);
      } catch (ImageException e) {
        badFiles.set(row);
      }
    }
    launches = joined.write(mirror, placement);
  }

  /** Starts the device's part, and does not wait for it. */
  void submit(Lane lane) {
    if (!launches.isEmpty()) {
      enqueue(lane);
    }
    HOLDERS.add(this);
  }

  private void enqueue(Lane lane) {
    Queue queue = lane.nextQueue();
    DeviceBuffer memory = upload(queue);
    for (Launches.Joined launch : launches) {
      follow(launch.enqueue(lane, queue, memory));
    }
    int bytes = placement.start(Region.UPLOAD) - placement.mirrorStart();
    if (bytes > 0) {
      follow(
          queue.download(
              memory, placement.mirrorStart(), Objects.requireNonNull(pinned), 0, bytes));
    }
    queue.flush();
  }

  /** Takes the arena and enqueues the copy into it. */
  DeviceBuffer upload(Queue queue) {
    DeviceBuffer memory = context.deviceMemory().acquire(placement.end(), this::spillOthers);
    arena = memory;
    int start = placement.start(Region.UPLOAD);
    follow(
        queue.upload(
            Objects.requireNonNull(pinned),
            start - placement.mirrorStart(),
            memory,
            start,
            placement.end() - start));
    return memory;
  }

  List<Launches.Joined> launches() {
    return launches;
  }

  /** Waits for the device. Gives null for a row that must be run again on the host. */
  synchronized @Nullable Object @Nullable [] outputs(int row) {
    await();
    return badFiles.get(row) ? null : plans.get(row).finish(mirror, placement.share(row));
  }

  @Override
  public synchronized void close() {
    try {
      await();
    } finally {
      mirror = ByteBuffer.allocate(0);
      releasePinned();
    }
  }

  private int mirrorBytes() {
    return placement.end() - placement.mirrorStart();
  }

  /** The queue runs in order, so only its last event matters. */
  private void follow(Event event) {
    if (lastCommand != null) {
      lastCommand.close();
    }
    lastCommand = event;
  }

  private void await() {
    try (Event last = lastCommand) {
      if (last != null) {
        last.await();
      }
    } finally {
      lastCommand = null;
      if (arena != null) {
        context.deviceMemory().release(arena);
        arena = null;
      }
    }
  }

  /**
   * Waiting for memory while this thread's other batches hold some could deadlock, so those move to
   * the heap first. If that is not enough, so do all: their threads may be blocked on this one, as
   * the thread that feeds a Python worker can be.
   */
  private void spillOthers() {
    boolean all = waits++ > 0;
    HOLDERS.stream().filter(other -> all || other.owner == owner).forEach(Batch::spill);
  }

  private synchronized void spill() {
    if (pinned != null) {
      await();
      mirror =
          ByteBuffer.allocate(mirrorBytes())
              .order(ByteOrder.LITTLE_ENDIAN)
              .put(0, mirror, 0, mirrorBytes());
      releasePinned();
    }
  }

  private void releasePinned() {
    HOLDERS.remove(this);
    if (pinned != null) {
      context.pinnedMemory().release(pinned);
      pinned = null;
    }
  }
}
