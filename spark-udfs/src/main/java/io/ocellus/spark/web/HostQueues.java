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

/**
 * Runs requests on a bounded number of threads, the oldest download's first. One whose host has its
 * share of connections waits without a thread, so a slow host holds up no other.
 */
final class HostQueues {
  /** After so many in a row, what waits for the host fails, since it could wait for days. */
  private static final int MOST_TIMEOUTS = 100;

  private static final int IDLE_SECONDS = 10;

  private static final class Host {
    final Queue<Turn<?>> waiting = new PriorityQueue<>();
    int running;
    int timeouts;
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
        FetchFailure failure = FetchFailure.in(e);
        for (Turn<?> dropped :
            end(host, failure != null && failure.word().equals(FetchFailure.TIMEOUT))) {
          dropped.result.completeExceptionally(
              FetchFailure.lasting(
                  FetchFailure.TIMEOUT,
                  "'%s' has let %d requests in a row time out".formatted(host, MOST_TIMEOUTS)));
        }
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

  /** Starts the host's next request, and gives those that are given up. */
  private synchronized List<Turn<?>> end(String name, boolean hasTimedOut) {
    Host host = Objects.requireNonNull(hosts.get(name));
    host.timeouts = hasTimedOut ? host.timeouts + 1 : 0;
    List<Turn<?>> dropped = List.of();
    if (host.timeouts >= MOST_TIMEOUTS) {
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
