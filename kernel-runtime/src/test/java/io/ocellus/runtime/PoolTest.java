package io.ocellus.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PoolTest {
  private static final long MIB = 1 << 20;

  private static void mustNotWait() {
    throw new AssertionError("waited");
  }

  private final Pool<DeviceBuffer> pool =
      new Pool<>(4 * MIB, 4 * MIB, LaunchTest.context()::allocate);

  @Test
  void similarRequestsReuseOneBlock() {
    for (long bytes : new long[] {MIB + 1, 2 * MIB, 10}) {
      pool.release(pool.acquire(bytes, PoolTest::mustNotWait));
    }
    assertThat(pool.usage()).isEqualTo(new Pool.Usage(2 * MIB, 0, 1));
  }

  @Test
  void idleBlocksAreFreedToStayWithinTheBudget() {
    pool.release(pool.acquire(MIB, PoolTest::mustNotWait));
    pool.acquire(3 * MIB, PoolTest::mustNotWait);
    assertThat(pool.usage()).isEqualTo(new Pool.Usage(4 * MIB, 4 * MIB, 2));
  }

  @Test
  void aRequestWaitsUntilAnotherThreadReleases() throws Exception {
    DeviceBuffer all = pool.acquire(4 * MIB, PoolTest::mustNotWait);
    CountDownLatch waiting = new CountDownLatch(1);
    CompletableFuture<DeviceBuffer> second =
        CompletableFuture.supplyAsync(() -> pool.acquire(MIB, waiting::countDown));
    waiting.await();
    assertThat(second).isNotDone();
    pool.release(all);
    assertThat(second.get()).isSameAs(all);
  }

  @Test
  void aRequestThatCanNeverBeMetFailsAtOnce() {
    assertThatThrownBy(() -> pool.acquire(5 * MIB, PoolTest::mustNotWait))
        .hasMessageContaining("largest block");
  }
}
