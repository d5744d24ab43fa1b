package io.ocellus.spark.files;

import io.ocellus.image.Heap;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** One thread's requests to a store: several are under way, and their results come in order. */
public final class Overlap<T extends @Nullable Object> implements AutoCloseable {
  private record Request<T extends @Nullable Object>(
      FutureTask<T> result, Heap.@Nullable Loan loan) {}

  private final int mostRequests;
  private final Deque<Request<T>> requests = new ArrayDeque<>();
  private final RequestThreads threads = new RequestThreads();

  /** It starts low and grows, so that a query with a limit reads little. */
  private int width = 2;

  public Overlap(Folder store) throws IOException {
    this(store.requestsAtOnce());
  }

  private Overlap(int mostRequests) {
    this.mostRequests = mostRequests;
  }

  /** For work that waits on nothing. */
  public static <T> Overlap<T> none() {
    return new Overlap<>(1);
  }

  /**
   * Says no if a result must be taken first. With nothing under way it always says yes, and makes a
   * request that has no room on this thread.
   *
   * @param bytes what the request holds on the heap until its result is taken
   */
  public boolean offer(long bytes, Callable<T> request) {
    FutureTask<T> result = new FutureTask<>(request);
    Heap.Loan loan =
        mostRequests > 1 && requests.size() < width ? Heap.lendForReadingAhead(bytes) : null;
    if (loan != null) {
      requests.addLast(new Request<>(result, loan));
      threads.start(result);
      return true;
    }
    if (!requests.isEmpty()) {
      return false;
    }
    result.run();
    requests.addLast(new Request<>(result, null));
    return true;
  }

  public boolean isEmpty() {
    return requests.isEmpty();
  }

  /** Waits for the oldest request, and throws what that threw. */
  public T take() throws IOException {
    Request<T> oldest = requests.removeFirst();
    width = Math.min(width + 1, mostRequests);
    try {
      return RequestThreads.resultOf(oldest.result());
    } finally {
      release(oldest);
    }
  }

  /** Waits for all requests. */
  @Override
  public void close() {
    threads.close();
    requests.forEach(Overlap::release);
    requests.clear();
  }

  private static void release(Request<?> request) {
    if (request.loan() != null) {
      request.loan().close();
    }
  }
}
