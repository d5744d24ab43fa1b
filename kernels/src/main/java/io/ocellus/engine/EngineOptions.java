package io.ocellus.engine;

import java.io.Serializable;

/**
 * How an {@link Engine} runs.
 *
 * @param batchBytes bounds what a batch keeps on the host; a single row may be larger
 * @param deviceBytes the budget of all tasks for device memory, fixed by the JVM's first engine
 * @param pinnedBytes likewise, for pinned memory
 */
public record EngineOptions(
    DeviceChoice device, long maxPixels, long batchBytes, long deviceBytes, long pinnedBytes)
    implements Serializable {
  public static final EngineOptions DEFAULTS =
      new EngineOptions(DeviceChoice.AUTO, 1L << 28, 16L << 20, 4L << 30, 512L << 20);

  public EngineOptions on(DeviceChoice choice) {
    return new EngineOptions(choice, maxPixels, batchBytes, deviceBytes, pinnedBytes);
  }
}
