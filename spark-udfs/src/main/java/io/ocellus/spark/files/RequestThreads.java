package io.ocellus.spark.files;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import org.apache.spark.util.ThreadUtils;
import org.jspecify.annotations.Nullable;

/** The threads on which one caller's requests wait for a store. They start with the first. */
final class RequestThreads implements AutoCloseable {
  private final Semaphore ended = new Semaphore(0);
  private @Nullable ExecutorService threads;
  private int started;

  /** The request must keep its own failure. */
  void start(Runnable request) {
    if (threads == null) {
      // The task's own threads inherit its user and its class loader.
      threads = ThreadUtils.newDaemonCachedThreadPool("ocellus-request");
    }
    threads.execute(
        () -> {
          request.run();
          ended.release();
        });
    started++;
  }

  /** Waits for all requests, so that none changes the store after its task has ended. */
  @Override
  public void close() {
    ended.acquireUninterruptibly(started);
    started = 0;
    if (threads != null) {
      threads.shutdown();
      threads = null;
    }
  }
}
