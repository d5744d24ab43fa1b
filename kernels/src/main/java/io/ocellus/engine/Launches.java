package io.ocellus.engine;

import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Plane;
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

/** Joins the steps of a batch's rows into launches, and writes the tables that they read. */
final class Launches {
  /** One kernel over all the rows that need it. */
  record Joined(DeviceKernel kernel, boolean decodes, int table, int rows, int groups) {
    Event enqueue(Lane lane, Queue queue, DeviceBuffer arena) {
      return enqueue(
          lane,
          queue,
          arena,
          lane.context().groupSizes().of(kernel.untuned()).orElse(kernel.groupSize()));
    }

    Event enqueue(Lane lane, Queue queue, DeviceBuffer arena, int groupSize) {
      Launch launch =
          Launch.over(Range.of((long) groups * groupSize))
              .inGroupsOf(Range.of(groupSize))
              .on(queue);
      return lane.kernel(kernel.signature(groupSize)).call(launch, arena, table, rows);
    }
  }

  private record Member(RowPlan.Step step, Placement.Share share) {}

  private static final Comparator<RowPlan.Stage> ORDER =
      Comparator.comparingInt(RowPlan.Stage::node).thenComparingInt(RowPlan.Stage::stage);

  private final Map<RowPlan.Stage, List<Member>> stages = new LinkedHashMap<>();

  void add(RowPlan plan, Placement.Share share) {
    for (RowPlan.Step step : plan.steps()) {
      stages.computeIfAbsent(step.stage(), stage -> new ArrayList<>()).add(new Member(step, share));
    }
  }

  /** Writes the tables into the pinned mirror, and gives the launches in the order to run them. */
  List<Joined> write(ByteBuffer mirror, Placement placement) {
    ByteBuffer out = mirror.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    out.position(placement.tablesStart() - placement.mirrorStart());
    List<Joined> launches = new ArrayList<>();
    for (Map.Entry<RowPlan.Stage, List<Member>> stage :
        stages.entrySet().stream().sorted(Map.Entry.comparingByKey(ORDER)).toList()) {
      int table = placement.mirrorStart() + out.position();
      int groups = 0;
      for (Member member : stage.getValue()) {
        out.putInt(groups);
        groups += member.step().groups();
      }
      stage.getValue().forEach(member -> writeFields(member, out));
      launches.add(
          new Joined(
              stage.getKey().kernel(),
              stage.getKey().decodes(),
              table,
              stage.getValue().size(),
              groups));
    }
    return launches;
  }

  private static void writeFields(Member member, ByteBuffer out) {
    for (Object field : member.step().fields()) {
      if (field instanceof Plane plane) {
        out.putInt(member.share().onDevice(plane.span())).putInt(plane.stride());
        out.putInt(plane.shape().width()).putInt(plane.shape().height());
      } else {
        out.putInt(field instanceof Span span ? member.share().onDevice(span) : (Integer) field);
      }
    }
  }
}
