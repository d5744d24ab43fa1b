package io.ocellus.engine;

import io.ocellus.pipeline.Pipeline;
import io.ocellus.runtime.Context;
import io.ocellus.runtime.Device;
import io.ocellus.runtime.Devices;
import io.ocellus.runtime.Pool;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs pipelines on the chosen device. Engines are cheap: they share the device's one context. */
public final class Engine {
  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
  private static final Map<DeviceChoice, Optional<Device>> CHOSEN = new ConcurrentHashMap<>();

  private final EngineOptions options;
  private final Optional<Device> device;

  /** Throws {@link NoDeviceException} if the options insist on a device that is not there. */
  public Engine(EngineOptions options) {
    this.options = options;
    this.device = CHOSEN.computeIfAbsent(options.device(), Engine::choose);
  }

  public String deviceName() {
    return device.map(Device::name).orElse(DeviceChoice.JAVA.word());
  }

  public boolean usesOpenCl() {
    return device.isPresent();
  }

  /** What the pools hold, in words. */
  public String memoryUse() {
    Pool.Usage pinned = context().pinnedMemory().usage();
    Pool.Usage onDevice = context().deviceMemory().usage();
    return "%d MiB pinned and %d MiB on the device, after %d allocations"
        .formatted(
            pinned.held() >> 20,
            onDevice.held() >> 20,
            pinned.allocations() + onDevice.allocations());
  }

  public <T> Run<T> run(Pipeline pipeline, Iterator<Row<T>> rows, Counter.Sink counts) {
    return device.isPresent()
        ? new DeviceRun<>(context(), pipeline, options, rows, counts)
        : new HostRun<>(pipeline, options.maxPixels(), rows, counts);
  }

  Context context() {
    return Context.of(
        device.orElseThrow(), new Context.Budgets(options.deviceBytes(), options.pinnedBytes()));
  }

  private static Optional<Device> choose(DeviceChoice choice) {
    if (choice == DeviceChoice.JAVA) {
      return Optional.empty();
    }
    Devices devices = Devices.find();
    Device.Type type = choice == DeviceChoice.OPENCL_CPU ? Device.Type.CPU : Device.Type.GPU;
    Optional<Device> found = devices.first(type);
    if (found.isPresent()) {
      LOG.info("Ocellus runs on {}", found.get());
      return found;
    }
    String reason =
        devices.problems().isEmpty()
            ? "OpenCL lists no " + type
            : String.join("; ", devices.problems());
    if (choice != DeviceChoice.AUTO) {
      throw new NoDeviceException(
          "the device '%s' was asked for, but %s".formatted(choice.word(), reason));
    }
    LOG.warn("Ocellus runs on java, because {}", reason);
    return found;
  }
}
