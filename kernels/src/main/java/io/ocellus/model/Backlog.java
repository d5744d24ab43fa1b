package io.ocellus.model;

import io.ocellus.model.Request.Form;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The requests of all tasks for one process, and the rule that cuts them into batches: the oldest
 * goes with others of its form, once they fill a batch or the model would be idle.
 */
final class Backlog {
  private static final int ROWS_ON_A_CARD = 256;
  private static final int ROWS_ON_A_CPU = 32;
  private static final int USUAL_BATCH_BYTES = 256 << 20;

  /** How long an idle model waits for a fuller batch. */
  private static final long LINGER_NANOS = 2_000_000;

  private final int batchSize;
  private final boolean hasCard;
  private final Map<Form, Deque<Request>> waiting = new HashMap<>();

  /** The batches that have a slot, each with the rows that have no result yet. */
  private final Deque<Deque<Request>> underWay = new ArrayDeque<>();

  private volatile long largestResult;
  private long turns;
  private long progress = System.nanoTime();
  private @Nullable RuntimeException failure;

  Backlog(int batchSize, boolean hasCard) {
    this.batchSize = batchSize;
    this.hasCard = hasCard;
  }

  /** Of a full batch. */
  int rows(Form form) {
    int wanted = batchSize > 0 ? batchSize : hasCard ? ROWS_ON_A_CARD : ROWS_ON_A_CPU;
    int room = (batchSize > 0 ? Integer.MAX_VALUE : USUAL_BATCH_BYTES) / form.bytes();
    return Math.max(1, Math.min(wanted, room));
  }

  synchronized void add(Request request) {
    if (failure != null) {
      drop(request, failure);
      return;
    }
    Deque<Request> alike = waiting.computeIfAbsent(request.form(), form -> new ArrayDeque<>());
    alike.add(request);
    if (alike.size() == 1 || alike.size() == rows(request.form())) {
      notifyAll();
    }
  }

  /** Waits for a batch and a free slot. None once it has failed. The caller closes the loans. */
  synchronized List<Request> next() throws InterruptedException {
    while (failure == null) {
      Deque<Request> oldest =
          waiting.values().stream()
              .min(Comparator.comparingLong(alike -> alike.element().nanos()))
              .orElse(null);
      if (oldest == null || underWay.size() == Ring.SLOTS) {
        wait();
        continue;
      }
      int full = rows(oldest.element().form());
      long linger = oldest.element().nanos() + LINGER_NANOS - System.nanoTime();
      if (oldest.size() >= full) {
        return take(oldest, full);
      } else if (!underWay.isEmpty()) {
        wait();
      } else if (linger > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, linger);
      } else {
        // Frameworks plan their kernels anew for each size that they meet.
        return take(oldest, Integer.highestOneBit(oldest.size()));
      }
    }
    return List.of();
  }

  /**
   * Waits until the model is about to run out of work. Processes take turns on a card, and a turn
   * costs the model as much for one task's batch as for all, so all tasks go at once.
   */
  synchronized void awaitTurn(BooleanSupplier isCancelled) throws InterruptedException {
    for (long turn = turns; turn == turns && !isLow() && !isCancelled.getAsBoolean(); ) {
      wait();
    }
  }

  /** Until the newest batch is the only one that has a slot. */
  synchronized void awaitEarlier() throws InterruptedException {
    while (underWay.size() > 1) {
      wait();
    }
  }

  /** The newest batch will not reach the model. */
  synchronized void withdrawNewest() {
    underWay.pollLast();
  }

  synchronized void answer(@Nullable Object[] results, long rowBytes) {
    largestResult = Math.max(largestResult, rowBytes);
    Deque<Request> batch = underWay.peek();
    if (batch != null) {
      Arrays.stream(results).forEach(result -> batch.remove().give(result, rowBytes));
      if (batch.isEmpty()) {
        underWay.remove();
        notifyAll();
      }
      progress = System.nanoTime();
    }
  }

  /** The bytes of a row's result, at most so far. It is 0 before the first. */
  long largestResult() {
    return largestResult;
  }

  /** How long the model has owed a result. */
  synchronized Duration silence() {
    return underWay.isEmpty() ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - progress);
  }

  /** Answers some requests with a failure. Those that have a slot keep it. */
  synchronized void abandon(Predicate<Request> which, RuntimeException reason) {
    for (Deque<Request> alike : waiting.values()) {
      alike.stream().filter(which).forEach(request -> drop(request, reason));
      alike.removeIf(which);
    }
    waiting.values().removeIf(Deque::isEmpty);
    underWay.stream().flatMap(Deque::stream).filter(which).forEach(request -> request.fail(reason));
    notifyAll();
  }

  /** Answers all, now and from now on, with the first failure. */
  synchronized void fail(RuntimeException reason) {
    failure = failure == null ? reason : failure;
    abandon(request -> true, failure);
    underWay.clear();
    notifyAll();
  }

  synchronized boolean hasFailed() {
    return failure != null;
  }

  /** Whether less than a batch waits for a slot. */
  private boolean isLow() {
    return waiting.values().stream()
            .mapToDouble(alike -> (double) alike.size() / rows(alike.element().form()))
            .sum()
        < 1;
  }

  private List<Request> take(Deque<Request> alike, int count) {
    List<Request> batch = Stream.generate(alike::remove).limit(count).toList();
    waiting.values().removeIf(Deque::isEmpty);
    progress = underWay.isEmpty() ? System.nanoTime() : progress;
    underWay.add(new ArrayDeque<>(batch));
    if (isLow()) {
      turns++;
      notifyAll();
    }
    return batch;
  }

  private static void drop(Request request, RuntimeException reason) {
    request.loan().close();
    request.fail(reason);
  }
}
