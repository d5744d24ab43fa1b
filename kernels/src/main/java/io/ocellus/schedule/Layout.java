package io.ocellus.schedule;

import io.ocellus.device.Span;
import io.ocellus.schedule.Block.Region;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a batch's stages lie in its arena: {@code
 * [carried][kept][scratch][payloads][downloads][uploads][tables]}. The carried images are copied
 * there from the arenas of earlier stages. The pinned buffer mirrors the arena from the payloads
 * on.
 */
public final class Layout {
  /** Bytes to copy from an earlier arena into this one. */
  public record Transfer(Arena source, int from, int to, int bytes) {}

  private final List<DevicePlan> plans;
  private final Map<Block, Integer> carried = new LinkedHashMap<>();
  private final int[] regionStarts = new int[Region.values().length + 1];
  private final int cursor;
  private final int end;

  public Layout(List<DevicePlan> plans) {
    this.plans = plans;
    long next = 0;
    for (DevicePlan plan : plans) {
      for (Block block : plan.carried()) {
        next += carried.putIfAbsent(block, Math.toIntExact(next)) == null ? block.bytes : 0;
      }
    }
    for (Region region : Region.values()) {
      regionStarts[region.ordinal()] = Math.toIntExact(next);
      next += plans.stream().mapToLong(plan -> plan.bytes(region)).sum();
    }
    this.cursor = Math.toIntExact(next);
    next += downloadStart() > mirrorStart() ? Integer.BYTES : 0;
    regionStarts[Region.values().length] = Math.toIntExact(next);
    this.end = Math.toIntExact(next + plans.stream().mapToLong(DevicePlan::tableBytes).sum());

    int[] shares = regionStarts.clone();
    for (DevicePlan plan : plans) {
      plan.blocks()
          .forEach(block -> block.position = shares[block.region.ordinal()] + (int) block.offset);
      for (Region region : Region.values()) {
        shares[region.ordinal()] += (int) plan.bytes(region);
      }
    }
  }

  public int mirrorStart() {
    return regionStarts[Region.PAYLOAD.ordinal()];
  }

  public int downloadStart() {
    return regionStarts[Region.DOWNLOAD.ordinal()];
  }

  public int uploadStart() {
    return regionStarts[Region.UPLOAD.ordinal()];
  }

  /** Of the word that says where the next payload goes, if there are any. */
  public int cursor() {
    return cursor;
  }

  public int end() {
    return end;
  }

  /** Whether later stages need any of its images. */
  public boolean keepsImages() {
    return plans.stream().flatMap(plan -> plan.blocks().stream()).anyMatch(block -> block.isKept);
  }

  /** Neighbours are joined. Null if an image is gone, so that the stages must be planned again. */
  public @Nullable List<Transfer> transfers() {
    List<Transfer> transfers = new ArrayList<>();
    boolean isWhole = true;
    for (Map.Entry<Block, Integer> entry : carried.entrySet()) {
      isWhole &= add(transfers, entry.getKey(), entry.getValue());
    }
    for (DevicePlan plan : plans) {
      for (DevicePlan.Copy copy : plan.copies()) {
        isWhole &= add(transfers, copy.from(), copy.to().position);
      }
    }
    return isWhole ? transfers : null;
  }

  /** The kept images are in this arena from now on. */
  public void settleIn(Arena arena) {
    for (DevicePlan plan : plans) {
      for (Block block : plan.blocks()) {
        block.maker = null;
        if (block.isKept) {
          block.arena = arena;
          arena.keep();
        }
      }
    }
  }

  /** The first payload is to go to the start of their region. */
  void resetCursor(ByteBuffer mirror) {
    if (cursor < tablesStart()) {
      mirror.putInt(cursor - mirrorStart(), mirrorStart());
    }
  }

  int tablesStart() {
    return regionStarts[Region.values().length];
  }

  /** Where it lies in the pinned buffer. */
  int mirrored(Span span) {
    return position(span) - mirrorStart();
  }

  int position(Span span) {
    if (span.allocation() == Payload.Cursor.OF_BATCH) {
      return cursor;
    }
    Block block = Block.of(span);
    // Only a kept block can be carried, and the first hash of any other would be slow.
    return (block.isKept ? carried.getOrDefault(block, block.position) : block.position)
        + (int) span.offset();
  }

  private static boolean add(List<Transfer> transfers, Block block, int to) {
    Arena source = block.arena;
    if (source == null) {
      return false;
    }
    Transfer last = transfers.isEmpty() ? null : transfers.get(transfers.size() - 1);
    if (last != null
        && last.source().equals(source)
        && last.from() + last.bytes() == block.position
        && last.to() + last.bytes() == to) {
      transfers.set(
          transfers.size() - 1,
          new Transfer(source, last.from(), last.to(), last.bytes() + (int) block.bytes));
    } else {
      transfers.add(new Transfer(source, block.position, to, (int) block.bytes));
    }
    return true;
  }
}
