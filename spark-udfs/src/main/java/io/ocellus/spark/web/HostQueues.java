package io.ocellus.spark.web;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Runs requests on a bounded number of threads, the oldest download's first. One whose host has its
 * share of connections waits without a thread, so a slow host holds up no other.
 */
final class HostQueues {
  /**
   * After so many timeouts or pauses in a row, what waits for the host fails, or it could wait for
   * days.
   */
  private static final int MOST_DELAYS = 100;

  /** So that the request which was told to pause is back in the queue first. */
  private static final int HEAD_START_MILLIS = 50;

  private static final int IDLE_SECONDS = 10;

  private static final class Host {
    final Queue<Turn<?>> waiting = new PriorityQueue<>();
    int running;
    int delays;
  }

  private final class Turn<T> implements Runnable, Comparable<Turn<?>> {
    final String host;
    final long ticket;
    final Callable<T> request;
    final CompletableFuture<T> result = new CompletableFuture<>();

    Turn(String host, long ticket, Callable<T> request) {
      this.host = host;
      this.ticket = ticket;
      this.request = request;
    }

    @Override
    public void run() {
      T value;
      try {
        value = request.call();
      } catch (Throwable e) {
        fail(host, FetchFailure.in(e));
        result.completeExceptionally(e);
        return;
      }
      end(host, false);
      result.complete(value);
    }

    @Override
    public int compareTo(Turn<?> other) {
      return Long.compare(ticket, other.ticket);
    }
  }

  private final int perHost;
  private final ThreadPoolExecutor threads;
  private final Map<String, Host> hosts = new HashMap<>();

  HostQueues(int connections, int perHost) {
    this.perHost = perHost;
    this.threads =
        new ThreadPoolExecutor(
            connections,
            connections,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new PriorityBlockingQueue<>(),
            new BasicThreadFactory.Builder()
                .namingPattern("ocellus-fetch-%d")
                .daemon(true)
                .build());
    threads.allowCoreThreadTimeOut(true);
  }

  synchronized <T> CompletableFuture<T> submit(String name, long ticket, Callable<T> request) {
    Turn<T> turn = new Turn<>(name, ticket, request);
    Host host = hosts.computeIfAbsent(name, unused -> new Host());
    if (host.running < perHost) {
      host.running++;
      threads.execute(turn);
    } else {
      host.waiting.add(turn);
    }
    return turn.result;
  }

  /** A request that is told to pause keeps its place for that long, so the host has its rest. */
  private void fail(String host, @Nullable FetchFailure failure) {
    if (failure == null
        || !(failure.asksForPause() || failure.word().equals(FetchFailure.TIMEOUT))) {
      end(host, false);
      return;
    }
    FetchFailure givenUp =
        FetchFailure.lasting(
            failure.word(),
            "%d requests in a row to '%s' have failed so".formatted(MOST_DELAYS, host));
    long millis =
        failure.asksForPause()
            ? Objects.requireNonNull(failure.pause()).toMillis() + HEAD_START_MILLIS
            : 0;
    CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, Runnable::run)
        .execute(() -> end(host, true).forEach(turn -> turn.result.completeExceptionally(givenUp)));
  }

  /** Starts the host's next request, and gives those that are given up. */
  private synchronized List<Turn<?>> end(String name, boolean isDelayed) {
    Host host = Objects.requireNonNull(hosts.get(name));
    host.delays = isDelayed ? host.delays + 1 : 0;
    List<Turn<?>> dropped = List.of();
    if (host.delays >= MOST_DELAYS) {
      dropped = List.copyOf(host.waiting);
      host.waiting.clear();
    }
    if (!host.waiting.isEmpty()) {
      threads.execute(host.waiting.remove());
    } else if (--host.running == 0) {
      hosts.remove(name);
    }
    return dropped;
  }
}
