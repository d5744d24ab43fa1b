package io.ocellus.engine;

import io.ocellus.runtime.Context;
import io.ocellus.runtime.Handle;
import java.util.Arrays;

/** What this JVM holds, over all its devices. */
public record Resources(
    long deviceBytes,
    long pinnedBytes,
    long leasedBytes,
    int lanes,
    int contextsMade,
    int handles,
    int events) {
  public static Resources now() {
    long device = 0;
    long pinned = 0;
    long leased = 0;
    int lanes = 0;
    for (Context context : Context.open()) {
      device += context.deviceMemory().usage().held();
      pinned += context.pinnedMemory().usage().held();
      leased += context.deviceMemory().usage().leased() + context.pinnedMemory().usage().leased();
      lanes += context.leasedLanes();
    }
    return new Resources(
        device,
        pinned,
        leased,
        lanes,
        Context.createdCount(),
        Arrays.stream(Handle.values()).mapToInt(Handle::openCount).sum(),
        Handle.EVENT.openCount());
  }

  /** Whether no task holds anything. */
  public boolean isIdle() {
    return leasedBytes == 0 && lanes == 0 && events == 0;
  }

  public String words() {
    return "%d MiB pinned, %d MiB on the device, %d handles, %d contexts made"
        .formatted(pinnedBytes >> 20, deviceBytes >> 20, handles, contextsMade);
  }
}
