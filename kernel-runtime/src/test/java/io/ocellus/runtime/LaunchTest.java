package io.ocellus.runtime;

import static io.ocellus.runtime.Parameter.BUFFER;
import static io.ocellus.runtime.Parameter.FLOAT;
import static io.ocellus.runtime.Parameter.INT;
import static io.ocellus.runtime.Parameter.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class LaunchTest {
  private static final ProgramSource PROGRAM =
      new ProgramSource(
          "fill",
          """
          kernel void fill(global int* out, int base, long step, float scale) {
            int i = get_global_id(0);
            out[i] = base + step * i + scale * get_local_size(0);
          }
          kernel void twice(global int* values) { values[get_global_id(0)] *= 2; }
          """,
          "");
  private static final Kernel.Signature FILL =
      new Kernel.Signature(PROGRAM, "fill", List.of(BUFFER, INT, LONG, FLOAT));
  private static final Kernel.Signature TWICE =
      new Kernel.Signature(PROGRAM, "twice", List.of(BUFFER));

  private final Context context = context();

  static Context context() {
    Device device =
        Devices.find().usable(Device.Type.CPU).stream()
            .findFirst()
            .orElseThrow(() -> new AssertionError("The tests need PoCL: run bin/test"));
    return Context.of(device, new Context.Budgets(64 << 20, 64 << 20));
  }

  @Test
  void launchesHonourOffsetGroupsAndEventsAcrossQueues() {
    PinnedBuffer host = context.pinnedMemory().acquire(32, () -> {});
    for (int i = 0; i < 8; i++) {
      host.memory().putInt(4 * i, -1);
    }
    try (Lane lane = context.leaseLane();
        Queue other = new Queue(context);
        DeviceBuffer values = context.allocate(32)) {
      Queue queue = lane.nextQueue();
      Launch lastFour = Launch.over(Range.of(4)).from(Range.of(4)).inGroupsOf(Range.of(2));
      try (Event up = queue.upload(host, 0, values, 0, 32);
          Event filled =
              lane.kernel(FILL).call(lastFour.on(queue).after(up), values, 100, 10L, 0.5f);
          Event doubled =
              lane.kernel(TWICE).call(Launch.over(Range.of(8)).on(other).after(filled), values);
          Event down = other.download(values, 0, host, 0, 32)) {
        queue.flush();
        down.await();
        assertThat(doubled.nanos()).isNotNegative();
      }
    }
    int[] result = new int[8];
    host.memory().asIntBuffer().get(result);
    context.pinnedMemory().release(host);

    assertThat(result).containsExactly(-2, -2, -2, -2, 282, 302, 322, 342);
    assertThat(Handle.EVENT.openCount()).isZero();
  }

  @Test
  void lanesShareOneContextAndOneBuildButNotKernels() {
    try (Lane first = context.leaseLane();
        Lane second = context().leaseLane()) {
      assertThat(first.kernel(FILL)).isNotSameAs(second.kernel(FILL));
    }
    assertThat(Context.createdCount()).isOne();
    assertThat(context.buildCounts()).containsEntry(PROGRAM, 1);
    assertThat(context.leasedLanes()).isZero();
  }

  @Test
  void aSignatureThatDisagreesWithTheProgramIsRefused() {
    try (Lane lane = context.leaseLane()) {
      assertThatThrownBy(() -> lane.kernel(new Kernel.Signature(PROGRAM, "twice", List.of(INT))))
          .hasMessage("twice declares [BUFFER], but is called with [INT]");
    }
  }

  @Test
  void wrongArgumentsAreRefusedBeforeTheLaunch() {
    try (Lane lane = context.leaseLane();
        DeviceBuffer values = context.allocate(4)) {
      Launch one = Launch.over(Range.of(1));
      assertThatThrownBy(() -> lane.kernel(FILL).call(one, values, 1, 1, 1f))
          .hasMessage("argument 2 of fill must be LONG, but is a Integer");
      assertThatThrownBy(() -> lane.kernel(FILL).call(one, values))
          .hasMessage("fill takes 4 arguments, but got 1");
      assertThatThrownBy(() -> one.inGroupsOf(Range.of(1, 1))).hasMessageContaining("dimensions");
    }
  }

  @Test
  void aFailedCallNamesItselfAndItsCode() {
    try (Lane lane = context.leaseLane();
        DeviceBuffer values = context.allocate(4)) {
      Launch uneven = Launch.over(Range.of(1)).inGroupsOf(Range.of(1 << 20));
      assertThatThrownBy(() -> lane.kernel(TWICE).call(uneven, values))
          .isInstanceOf(OpenClException.class)
          .hasMessageMatching("clEnqueueNDRangeKernel failed with CL_INVALID_WORK_.*: twice");
    }
  }

  @Test
  void aFailedBuildCarriesTheCompilersLog() {
    ProgramSource broken =
        new ProgramSource("broken", "kernel void k() { undeclared_name = 1; }", "");
    try (Lane lane = context.leaseLane()) {
      assertThatThrownBy(() -> lane.kernel(new Kernel.Signature(broken, "k", List.of())))
          .isInstanceOf(OpenClException.class)
          .hasMessageContainingAll("clBuildProgram", "CL_BUILD_PROGRAM_FAILURE", "undeclared_name");
    }
  }
}
