package io.ocellus.engine;

import io.ocellus.graph.BatchFunction;
import io.ocellus.graph.BatchFunction.Answer;
import io.ocellus.graph.BatchFunction.Worker;
import io.ocellus.graph.Held;
import io.ocellus.graph.Question;
import io.ocellus.runtime.Device;
import io.ocellus.schedule.HeapNeed;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The workers of a run's batch functions, and the questions that they have under way. */
final class Workers implements AutoCloseable {
  /** One value that a worker was asked, with all who wait for the answer. */
  private static final class Request {

    final Worker worker;
    final CompletableFuture<Answer> answer;
    final List<Question<RowState>> waiting = new ArrayList<>();
    long earliestRow = Long.MAX_VALUE;
    boolean isTaken;
    long bytes;
    @Nullable Object status;

    Request(Object value, Worker worker) {

      this.worker = worker;
      this.answer = worker.ask(value);
    }
  }

  private record Asked(Worker worker, Object value) {}

  private final Queue<Question<RowState>> unsent;
  private final @Nullable Device card;
  private final Map<BatchFunction, Worker> workers = new HashMap<>();
  private final Map<Worker, Integer> loads = new HashMap<>();

  private final Deque<Request> underWay = new ArrayDeque<>();
  private final List<Held> lent = new ArrayList<>();
  private final Semaphore arrivals = new Semaphore(0);

  /** The requests of the last two rows that have asked, which equal questions share. */
  private Map<Asked, Request> ofRow = new HashMap<>();

  private Map<Asked, Request> ofRowBefore = Map.of();
  private long row;

  Workers(Queue<Question<RowState>> unsent, @Nullable Device card) {
    this.unsent = unsent;
    this.card = card;
  }

  /** Whether another row's question would have to wait. */
  boolean areBusy() {
    return !underWay.isEmpty()
        && (!unsent.isEmpty() || loads.keySet().stream().anyMatch(this::isFull));
  }

  /** Sends what the workers have room for. The first row never waits behind later ones. */
  void send(long firstRow) {
    while (!unsent.isEmpty()) {
      Question<RowState> question = unsent.element();
      Worker worker =
          workers.computeIfAbsent(question.function(), function -> function.start(card));
      if (question.frame().row() != row) {
        row = question.frame().row();
        ofRowBefore = ofRow;
        ofRow = new HashMap<>();
      }
      Asked asked = new Asked(worker, question.value());
      Request request = ofRow.getOrDefault(asked, ofRowBefore.get(asked));
      if (request == null) {
        if (isFull(worker) && (question.frame().row() > firstRow || isUnderWay(firstRow))) {
          return;
        }
        request = start(question, worker);
      }
      unsent.remove();
      release(question);
      ofRow.put(asked, request);
      if (request.isTaken) {
        answer(question, request);
      } else {
        request.waiting.add(question);
        request.earliestRow = Math.min(request.earliestRow, question.frame().row());
      }
    }
  }

  /** Takes the oldest answer that has come for a row up to this one, and says if there was one. */
  boolean poll(long lastRow) {
    for (Iterator<Request> each = underWay.iterator(); each.hasNext(); ) {
      Request request = each.next();
      if (request.earliestRow <= lastRow && request.answer.isDone()) {
        each.remove();
        take(request);
        return true;
      }
    }
    return false;
  }

  /** Likewise, but only if that is the oldest question too. */
  boolean pollOldest(long lastRow) {
    Request oldest = underWay.peek();
    return oldest != null
        && oldest.earliestRow <= lastRow
        && oldest.answer.isDone()
        && poll(lastRow);
  }

  /** As {@link #poll}, but waits as long as any is to come. */
  boolean await(long lastRow) {
    try {
      for (arrivals.drainPermits(); isUnderWay(lastRow); arrivals.acquire()) {
        if (poll(lastRow)) {
          return true;
        }
      }
      return false;
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  void awaitTurn() {
    try {
      for (Worker worker : workers.values()) {
        worker.awaitTurn();
      }
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  @Override
  public void close() {
    workers.values().forEach(Worker::close);
    workers.clear();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure is thrown when the answer is taken.
  private Request start(Question<RowState> question, Worker worker) {
    Request request = new Request(question.value(), worker);
    request.answer.whenComplete((answer, failure) -> arrivals.release());
    loads.merge(worker, 1, Integer::sum);
    underWay.add(request);
    return request;
  }

  private void take(Request request) {
    loads.merge(request.worker, -1, Integer::sum);
    request.bytes = request.answer.join().bytes();
    request.status = request.answer.join().take();
    request.isTaken = true;
    request.waiting.forEach(question -> answer(question, request));
  }

  private boolean isFull(Worker worker) {
    return loads.getOrDefault(worker, 0) >= worker.width();
  }

  private boolean isUnderWay(long lastRow) {
    return underWay.stream().anyMatch(request -> request.earliestRow <= lastRow);
  }

  private static void answer(Question<RowState> question, Request request) {
    question.frame().owner().addInput(HeapNeed.bytes(new Object[] {request.status}));
    question.frame().owner().hold(request.bytes);
    question.answer(request.status);
  }

  /** Once a frame's questions are all sent, its arena need last only as long as their loans. */
  private void release(Question<RowState> sent) {
    if (sent.value() instanceof Held tensor) {
      lent.add(tensor);
    }
    if (unsent.isEmpty() || !unsent.element().frame().equals(sent.frame())) {
      lent.forEach(Held::release);
      lent.clear();
    }
  }

  private static CancellationException cancelled() {
    Thread.currentThread().interrupt();
    return new CancellationException("interrupted while waiting for a worker");
  }
}
