package io.ocellus.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ocellus.runtime.Context;
import io.ocellus.runtime.DeviceBuffer;
import io.ocellus.runtime.Faults;
import io.ocellus.runtime.Kernel;
import io.ocellus.runtime.Lane;
import io.ocellus.runtime.Launch;
import io.ocellus.runtime.OpenClException;
import io.ocellus.runtime.Parameter;
import io.ocellus.runtime.PinnedBuffer;
import io.ocellus.runtime.ProgramSource;
import io.ocellus.runtime.Queue;
import io.ocellus.runtime.Range;
import io.ocellus.testing.Runs;
import java.util.EnumMap;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommandsTest {
  private static final int STEPS = 100_000_000;
  private static final Kernel.Signature SLOW =
      new Kernel.Signature(
          new ProgramSource(
              "slow",
              """
              kernel void count(volatile global int* total, int steps) {
                *total = 0;
                for (int i = 0; i < steps; i++) *total += 1;
              }
              """,
              ""),
          "count",
          List.of(Parameter.BUFFER, Parameter.INT));

  @Test
  void aFailedWaitEndsOnlyWhenNoCommandUsesTheMemory() {
    Context context = new Engine(Runs.OPTIONS.on(DeviceChoice.OPENCL_CPU)).context();
    PinnedBuffer host = context.pinnedMemory().acquire(Integer.BYTES, () -> {});
    host.memory().putInt(0, 0);
    try (Lane lane = context.leaseLane();
        DeviceBuffer total = context.allocate(Integer.BYTES)) {
      Queue queue = lane.nextQueue();
      Commands commands = new Commands();
      commands.add(
          lane.kernel(SLOW).call(Launch.over(Range.of(1)).on(queue), total, STEPS),
          Counter.KERNEL_TIME);
      commands.add(queue.download(total, 0, host, 0, Integer.BYTES), Counter.DOWNLOAD_TIME);
      Faults.inject(call -> true);
      assertThatThrownBy(() -> commands.await(new EnumMap<>(Counter.class)))
          .isInstanceOf(OpenClException.class);
      assertThat(host.memory().getInt(0)).isEqualTo(STEPS);
    } finally {
      Faults.stop();
      context.pinnedMemory().release(host);
    }
  }
}
