package io.ocellus.engine;

import static java.util.Objects.requireNonNull;

import io.ocellus.device.DeviceKernel;
import io.ocellus.graph.Graph;
import io.ocellus.runtime.Context;
import io.ocellus.runtime.DeviceBuffer;
import io.ocellus.runtime.Event;
import io.ocellus.runtime.Lane;
import io.ocellus.runtime.PinnedBuffer;
import io.ocellus.runtime.Pool;
import io.ocellus.runtime.Queue;
import io.ocellus.schedule.JoinedLaunch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A batch that stays on the device, so that its kernels can be run and timed again and again. It is
 * in the engine's package to reach {@link Batch}.
 */
public final class ResidentBatch implements AutoCloseable {
  /**
   * The time of one pass over the batch, in nanoseconds.
   *
   * @param wall by the host's clock, so with the gaps between launches
   */
  public record Timing(long wall, Map<DeviceKernel, Long> kernels) {}

  private final OpenBatches earlier;
  private final Batch batch;
  private final int rows;
  private final Lane lane;
  private final Queue queue;
  private final DeviceBuffer arena;

  /** Of a graph with several stages, the earlier ones run once and the last is timed. */
  public ResidentBatch(Engine engine, Graph graph, List<@Nullable Object[]> rows) {
    RowWindow<Graph> window = RowWindow.ofAll(graph, rows);
    this.earlier =
        new OpenBatches(new Admission(HeapBudget.OF_JVM.passing(), (counter, amount) -> {}), false);
    Context context = earlier.lease(engine.context());
    List<DeviceStage> stages = DeviceStage.allReady(window, engine.card().launchSteps());
    while (!stages.stream().allMatch(each -> each.stage.isLast())) {
      stages.forEach(each -> each.plan.seal());
      earlier.start(stages);
      earlier.finishOldest();
      stages = DeviceStage.allReady(window, engine.card().launchSteps());
    }
    try {
      this.batch = Batch.forTiming(context, stages);
    } catch (IllegalStateException tooLarge) {
      earlier.release();
      throw tooLarge;
    }
    this.lane = context.leaseLane();
    this.queue = lane.nextQueue();
    batch.fill();
    this.arena = batch.upload(queue);
    this.rows = stages.size();
    // Or else the first wait would give it back to the pool.
    requireNonNull(batch.arena()).use();
  }

  public Timing time(int passes) {
    List<JoinedLaunch> launches = batch.launches();
    List<Event> events = new ArrayList<>();
    try {
      queue.finish();
      long start = System.nanoTime();
      for (int pass = 0; pass < passes; pass++) {
        batch.rewind(queue);
        for (JoinedLaunch launch : launches) {
          events.add(launch.enqueue(lane, queue, arena));
        }
      }
      queue.finish();
      long wall = (System.nanoTime() - start) / passes;
      Map<DeviceKernel, Long> kernels = new LinkedHashMap<>();
      for (int i = 0; i < events.size(); i++) {
        kernels.merge(
            launches.get(i % launches.size()).kernel(), events.get(i).nanos() / passes, Long::sum);
      }
      return new Timing(wall, kernels);
    } finally {
      events.forEach(Event::close);
    }
  }

  /** Runs it once, and returns how many files have reached the heap. */
  public int deliverFiles() {
    batch.repeat(lane, queue);
    return IntStream.range(0, rows)
        .map(row -> batch.isDoubted(row) ? 0 : batch.results(row).length)
        .sum();
  }

  /** How many batches like this one the pinned memory holds. */
  public int copiesThatFit() {
    Pool<PinnedBuffer> pinned = lane.context().pinnedMemory();
    return (int) (pinned.largestBlock() / pinned.usage().leased());
  }

  /** How many times its rows one batch could hold. */
  public int timesThatFit() {
    Pool<DeviceBuffer> device = lane.context().deviceMemory();
    return (int) Math.min(copiesThatFit(), device.largestBlock() / device.usage().leased());
  }

  @Override
  public void close() {
    try (lane;
        batch) {
      queue.finish();
    } finally {
      requireNonNull(batch.arena()).endUse();
      earlier.release();
    }
  }
}
