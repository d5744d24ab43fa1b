package io.ocellus.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A new {@link Programs} or {@link GroupSizes} stands for a new JVM. */
class DiskCacheTest {
  private static final Kernel.Signature SEVEN = answering(7);

  private final Context context = LaunchTest.context();

  @TempDir Path folder;

  @Test
  void aLaterJvmLoadsTheBinaryUnlessTheSourceHasChanged() {
    DiskCache disk = new DiskCache(folder);
    assertRuns(disk, SEVEN, 7, 1);
    assertRuns(disk, SEVEN, 7, 0);
    assertRuns(disk, answering(8), 8, 1);
  }

  @Test
  void aCachedProgramStillHasItsArgumentsChecked() {
    DiskCache disk = new DiskCache(folder);
    assertRuns(disk, SEVEN, 7, 1);
    Kernel.Signature wrong =
        new Kernel.Signature(SEVEN.program(), SEVEN.name(), List.of(Parameter.INT));
    assertThatThrownBy(() -> new Programs(context, disk).with(wrong))
        .hasMessageContaining("declares [BUFFER]");
  }

  @Test
  void aDamagedEntryOrABinaryThatTheDriverRefusesIsReplaced() throws IOException {
    DiskCache disk = new DiskCache(folder);
    assertRuns(disk, SEVEN, 7, 1);
    Path entry;
    try (Stream<Path> entries = Files.list(folder)) {
      entry = entries.findFirst().orElseThrow();
    }
    for (int length : new int[] {0, 500}) {
      Files.write(entry, Arrays.copyOf(Files.readAllBytes(entry), length));
      assertRuns(disk, SEVEN, 7, 1);
    }
    disk.write(context.device().cacheKey("binary", SEVEN), new byte[64]);
    assertRuns(disk, SEVEN, 7, 1);
    assertRuns(disk, SEVEN, 7, 0);
  }

  @Test
  void aCacheThatCannotBeWrittenCostsOnlyTime() throws IOException {
    DiskCache disk = new DiskCache(Files.createFile(folder.resolve("file")).resolve("cache"));
    assertRuns(disk, SEVEN, 7, 1);
    GroupSizes sizes = new GroupSizes(context.device(), disk);
    assertThat(sizes.set(SEVEN, 64)).isFalse();
    assertThat(sizes.of(SEVEN)).hasValue(64);
  }

  @Test
  void aTunedSizeIsKeptForThatKernelAlone() {
    DiskCache disk = new DiskCache(folder);
    assertThat(new GroupSizes(context.device(), disk).set(SEVEN, 64)).isTrue();
    GroupSizes later = new GroupSizes(context.device(), disk);
    assertThat(later.of(SEVEN)).hasValue(64);
    assertThat(later.of(answering(8))).isEmpty();
  }

  private void assertRuns(DiskCache disk, Kernel.Signature signature, int answer, int builds) {
    Programs programs = new Programs(context, disk);
    PinnedBuffer host = context.pinnedMemory().acquire(4, () -> {});
    try (Queue queue = new Queue(context);
        DeviceBuffer out = context.allocate(4);
        Event ran =
            new Kernel(programs.with(signature), signature, queue)
                .call(Launch.over(Range.of(1)), out);
        Event down = queue.download(out, 0, host, 0, 4)) {
      down.await();
      assertThat(host.memory().getInt(0)).isEqualTo(answer);
      assertThat(programs.buildCounts()).hasSize(builds);
    } finally {
      context.pinnedMemory().release(host);
    }
  }

  private static Kernel.Signature answering(int answer) {
    String text = "kernel void answer(global int* out) { *out = %d; }".formatted(answer);
    return new Kernel.Signature(
        new ProgramSource("answer", text, ""), "answer", List.of(Parameter.BUFFER));
  }
}
