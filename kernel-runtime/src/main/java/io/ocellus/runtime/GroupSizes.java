package io.ocellus.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The tuned work-group size of each kernel on one device, whatever data it runs on. */
public final class GroupSizes {
  public static final List<Integer> CANDIDATES = List.of(32, 64, 128, 256, 512);

  private final Device device;
  private final DiskCache disk;
  private final Map<Kernel.Signature, Optional<Integer>> known = new ConcurrentHashMap<>();

  GroupSizes(Device device, DiskCache disk) {
    this.device = device;
    this.disk = disk;
  }

  /** Empty if this kernel was never tuned on this device and driver. */
  public Optional<Integer> of(Kernel.Signature kernel) {
    return known.computeIfAbsent(
        kernel,
        unused ->
            disk.read(key(kernel))
                .flatMap(
                    stored ->
                        CANDIDATES.stream()
                            .filter(size -> size.toString().equals(new String(stored, UTF_8)))
                            .findFirst()));
  }

  /** Returns whether later JVMs will know it too. */
  public boolean set(Kernel.Signature kernel, int size) {
    known.put(kernel, Optional.of(size));
    return disk.write(key(kernel), String.valueOf(size).getBytes(UTF_8));
  }

  private String key(Kernel.Signature kernel) {
    return device.cacheKey("group size", kernel);
  }
}
