package io.ocellus.spark.web;

import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Recent answers by their questions. Equal questions share one request, and no failure is kept. */
final class Recent<T> {
  private static final long MOST_BYTES = 4 << 20;

  private record Known<T>(T answer, int bytes, long endNanos) {}

  private final Duration life;
  private final ToIntFunction<T> size;
  private final Map<String, Known<T>> known =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private final Map<String, CompletableFuture<T>> asked = new HashMap<>();
  private long bytes;

  /** The size is about what an answer takes of the heap. */
  Recent(Duration life, ToIntFunction<T> size) {
    this.life = life;
    this.size = size;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the shared future.
  CompletableFuture<T> get(String question, Supplier<CompletableFuture<T>> request) {
    CompletableFuture<T> shared = new CompletableFuture<>();
    synchronized (this) {
      Known<T> old = known.get(question);
      if (old != null && old.endNanos() - System.nanoTime() > 0) {
        return CompletableFuture.completedFuture(old.answer());
      }
      CompletableFuture<T> underWay = asked.putIfAbsent(question, shared);
      if (underWay != null) {
        return underWay;
      }
    }
    CompletableFuture.completedFuture(request)
        .thenCompose(Supplier::get)
        .whenComplete(
            (answer, failure) -> {
              settle(question, answer);
              if (failure == null) {
                shared.complete(answer);
              } else {
                shared.completeExceptionally(failure);
              }
            });
    return shared;
  }

  private synchronized void settle(String question, @Nullable T answer) {
    asked.remove(question);
    if (answer != null) {
      Known<T> now =
          new Known<>(answer, size.applyAsInt(answer), System.nanoTime() + life.toNanos());
      Known<T> old = known.put(question, now);
      bytes += now.bytes() - (old == null ? 0 : old.bytes());
      for (Iterator<Known<T>> oldest = known.values().iterator();
          bytes > MOST_BYTES;
          oldest.remove()) {
        bytes -= oldest.next().bytes();
      }
    }
  }
}
