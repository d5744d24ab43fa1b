package io.ocellus.engine;

import io.ocellus.device.Span;
import io.ocellus.device.Span.Region;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a batch's rows lie in its arena: {@code [scratch][downloads][uploads][tables]}. The pinned
 * buffer mirrors the arena from the downloads on.
 */
final class Placement {
  /** One row's part of each region. */
  record Share(int[] starts, int mirrorStart) {
    int onDevice(Span span) {
      return starts[span.region().ordinal()] + (int) span.offset();
    }

    int onHost(Span span) {
      return onDevice(span) - mirrorStart;
    }
  }

  private final List<Share> shares = new ArrayList<>();
  private final int[] regionStarts = new int[Region.values().length + 1];
  private final int end;

  Placement(List<RowPlan> plans) {
    for (Region region : Region.values()) {
      long bytes = plans.stream().mapToLong(plan -> plan.bytes(region)).sum();
      regionStarts[region.ordinal() + 1] = Math.toIntExact(start(region) + bytes);
    }
    this.end = Math.toIntExact(tablesStart() + plans.stream().mapToLong(RowPlan::tableBytes).sum());
    int[] next = regionStarts.clone();
    for (RowPlan plan : plans) {
      shares.add(new Share(next.clone(), mirrorStart()));
      for (Region region : Region.values()) {
        next[region.ordinal()] += (int) plan.bytes(region);
      }
    }
  }

  Share share(int row) {
    return shares.get(row);
  }

  int start(Region region) {
    return regionStarts[region.ordinal()];
  }

  int mirrorStart() {
    return start(Region.DOWNLOAD);
  }

  int tablesStart() {
    return regionStarts[Region.values().length];
  }

  int end() {
    return end;
  }
}
