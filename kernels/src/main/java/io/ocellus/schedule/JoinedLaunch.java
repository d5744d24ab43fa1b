package io.ocellus.schedule;

import static java.util.Objects.requireNonNull;

import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Plane;
import io.ocellus.device.RowStruct;
import io.ocellus.device.Span;
import io.ocellus.runtime.DeviceBuffer;
import io.ocellus.runtime.Event;
import io.ocellus.runtime.Lane;
import io.ocellus.runtime.Launch;
import io.ocellus.runtime.Queue;
import io.ocellus.runtime.Range;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One kernel over the rows of a batch that need it, or over as much of them as one launch may take.
 *
 * @param isCut whether the next launch goes on with the same work
 */
public record JoinedLaunch(
    DeviceKernel kernel, boolean decodes, int table, int rows, int groups, boolean isCut) {
  private static final AtomicInteger BATCHES = new AtomicInteger();

  /** Writes the tables into the pinned mirror, and gives the launches in the order to run them. */
  public static List<JoinedLaunch> of(List<DevicePlan> plans, Layout layout, ByteBuffer mirror) {
    Map<RowLaunch.Key, List<RowLaunch>> byKey = new LinkedHashMap<>();
    for (DevicePlan plan : plans) {
      for (RowLaunch launch : plan.launches()) {
        byKey.computeIfAbsent(launch.key(), key -> new ArrayList<>()).add(launch);
      }
    }
    ByteBuffer out = mirror.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    layout.resetCursor(out);
    out.position(layout.tablesStart() - layout.mirrorStart());
    List<JoinedLaunch> launches = new ArrayList<>();
    Comparator<RowLaunch.Key> order =
        BATCHES.getAndIncrement() % 2 == 0 ? RowLaunch.ORDER : RowLaunch.SLOW_FIRST;
    for (RowLaunch.Key key : byKey.keySet().stream().sorted(order).toList()) {
      List<RowLaunch> left = requireNonNull(byKey.get(key));
      while (!left.isEmpty()) {
        int taken = fitting(left, plans.get(0).launchSteps());
        launches.add(write(key, left.subList(0, taken), taken < left.size(), layout, out));
        left = left.subList(taken, left.size());
      }
    }
    return launches;
  }

  public Event enqueue(Lane lane, Queue queue, DeviceBuffer arena) {
    return enqueue(lane, queue, arena, usualSize(lane));
  }

  public Event enqueue(Lane lane, Queue queue, DeviceBuffer arena, int groupSize) {
    return lane.kernel(kernel.signature(groupSize)).call(on(queue, groupSize), arena, table, rows);
  }

  public void enqueueUnwatched(Lane lane, Queue queue, DeviceBuffer arena) {
    int size = usualSize(lane);
    lane.kernel(kernel.signature(size)).callUnwatched(on(queue, size), arena, table, rows);
  }

  private int usualSize(Lane lane) {
    return Math.min(
        lane.context().groupSizes().of(kernel.untuned()).orElse(kernel.groupSize()),
        lane.context().largestGroup());
  }

  private Launch on(Queue queue, int groupSize) {
    return Launch.over(Range.of((long) groups * groupSize))
        .inGroupsOf(Range.of(groupSize))
        .on(queue);
  }

  /** How many of the first go into one launch. Only its first may start within a row. */
  private static int fitting(List<RowLaunch> rows, long mostSteps) {
    long steps = rows.get(0).work().total();
    for (int i = 1; i < rows.size(); i++) {
      steps += rows.get(i).work().total();
      if (steps > mostSteps || rows.get(i).first() > 0) {
        return i;
      }
    }
    return rows.size();
  }

  private static JoinedLaunch write(
      RowLaunch.Key key, List<RowLaunch> rows, boolean isCut, Layout layout, ByteBuffer out) {
    int table = layout.mirrorStart() + out.position();
    int groups = 0;
    for (RowLaunch row : rows) {
      out.putInt(groups - row.first());
      groups += (int) row.work().groups();
    }
    RowStruct struct = RowStruct.of(key.kernel());
    for (RowLaunch row : rows) {
      struct.check(row.fields());
      for (Object field : row.fields()) {
        if (field instanceof Plane plane) {
          out.putInt(layout.position(plane.span())).putInt(plane.stride());
          out.putInt(plane.shape().width()).putInt(plane.shape().height());
        } else {
          out.putInt(field instanceof Span span ? layout.position(span) : (Integer) field);
        }
      }
    }
    return new JoinedLaunch(key.kernel(), key.decodes(), table, rows.size(), groups, isCut);
  }
}
