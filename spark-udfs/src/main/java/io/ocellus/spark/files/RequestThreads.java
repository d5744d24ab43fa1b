package io.ocellus.spark.files;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.util.ThreadUtils;
import org.jspecify.annotations.Nullable;

/** The threads on which one caller's requests wait for a store. They start with the first. */
public final class RequestThreads implements AutoCloseable {
  private final Semaphore ended = new Semaphore(0);
  private @Nullable ExecutorService threads;
  private int started;

  /** The request must keep its own failure. */
  public void start(Runnable request) {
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

  /** Waits for a request, and throws what that threw. */
  public static <T extends @Nullable Object> T resultOf(Future<T> request) throws IOException {
    try {
      return request.get();
    } catch (ExecutionException e) {
      return ExceptionUtils.rethrow(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for the store");
    }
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
