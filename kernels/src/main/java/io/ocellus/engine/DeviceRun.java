package io.ocellus.engine;

import io.ocellus.graph.Frame;
import io.ocellus.graph.Graph;
import io.ocellus.runtime.Context;
import io.ocellus.runtime.OpenClException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps two batches under way, so that the host prepares one while the device runs the other. After
 * a failure, every stage that is not settled goes back on the agenda.
 */
final class DeviceRun<T> implements Run<T> {
  private final Engine engine;
  private final boolean hasUserCode;
  private final RowWindow<T> window;
  private final InJava java;
  private final JavaQueue forJava;
  private final Batcher batcher;
  private final OpenBatches batches;
  private final Recovery recovery;
  private boolean closed;

  /** Nothing is read ahead until a first row has been taken. */
  private int depth = 1;

  DeviceRun(Engine engine, Graph graph, InJava java, Iterator<Row<T>> rows, long expectedRows) {
    DeviceChoice choice = engine.options().device();
    this.engine = engine;
    this.hasUserCode = graph.hasUserCode();
    this.window = new RowWindow<>(graph, rows, expectedRows, engine.card().device());
    this.java = java;
    this.forJava = new JavaQueue(choice, java.counts());
    this.batcher = new Batcher(window, forJava, engine);
    this.batches = new OpenBatches(java.admission(), hasUserCode);
    this.recovery = new Recovery(engine.card(), choice, hasUserCode, java.counts());
  }

  @Override
  public synchronized boolean hasNext() {
    if (closed || !window.hasRows()) {
      close();
      window.throwSourceFailure();
      return false;
    }
    return true;
  }

  @Override
  public synchronized Row<T> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Frame<RowState> first = window.first();
    try {
      while (!first.isDone()) {
        step(first);
      }
    } catch (RuntimeException | Error e) {
      // An operator above may go on for a while, and need the memory of a half-started batch.
      close();
      throw e;
    }
    depth = 2;
    Counter cause = first.owner().causeOfJava();
    java.counts().add(Counter.ROWS, 1);
    if (cause != null) {
      java.counts().add(Counter.ROWS_IN_JAVA, 1);
      java.counts().add(cause, 1);
    }
    return window.take();
  }

  @Override
  public synchronized void close() {
    closed = true;
    release();
    window.close();
  }

  private void step(Frame<RowState> first) {
    DeviceStage finished = first.owner().finished;
    forJava.takeFrom(window.agenda());
    Frame<RowState> waiting = forJava.frames().peek();
    if (finished != null) {
      batches.settle(finished);
    } else if (waiting != null && (waiting.row() <= first.row() || isStalled())) {
      java.run(forJava.frames().remove());
    } else if (forJava.takesAll()) {
      window.feedOrAwait();
    } else {
      advance(first);
    }
  }

  /** The first row may wait for an element that a later row has started. */
  private boolean isStalled() {
    return !batches.isRunning() && window.agenda().isEmpty() && !batcher.hasSpare();
  }

  /** Starts what batches it may, and waits for the oldest. */
  private void advance(Frame<RowState> first) {
    if (!batches.isRunning() && isRetired()) {
      release();
    }
    Context context = batches.context();
    List<DeviceStage> stages = List.of();
    long rowsRead = window.rowsRead();
    try {
      if (context == null) {
        context = engine.context();
        context = batches.lease(context);
      }
      while (!batches.isRunning()
          || (batches.count() < depth && !isRetired() && !batches.isBulky())) {
        stages = batcher.next(context, batches.count() < depth);
        if (stages.isEmpty()) {
          break;
        }
        window.awaitTurn();
        batches.start(stages);
      }
      if (batches.isRunning() && !first.isDone()) {
        stages = batches.oldest();
        batches.finishOldest();
        recovery.succeeded();
        batcher.succeeded();
      } else if (!first.isDone() && window.rowsRead() == rowsRead && forJava.frames().isEmpty()) {
        awaitAnswer();
      }
    } catch (OpenClException e) {
      // No new context mends a user's source.
      if (e.isBuildError() && hasUserCode) {
        throw e;
      }
      recover(e, context, stages);
    }
  }

  /** The rows behind a slow answer first leave their batches, so that further rows can go on. */
  private void awaitAnswer() {
    if (batches.count() > 0) {
      batches.settleFinished();
    } else {
      batcher.awaitAnswer();
    }
  }

  private void recover(
      OpenClException failure, @Nullable Context context, List<DeviceStage> failed) {
    batcher.undo();
    batches.undoAll();
    depth = 1;
    try {
      switch (recovery.after(failure, context, failed.size())) {
        case HALVE -> batcher.halve(failed);
        case ROW_IN_JAVA -> failed.get(0).row().moveToJava(Counter.AFTER_FAULTS);
        case ALL_IN_JAVA -> forJava.takeAll();
        case REPEAT -> {}
      }
    } finally {
      release();
    }
  }

  private boolean isRetired() {
    Context context = batches.context();
    return context != null && context.isRetired();
  }

  private void release() {
    batcher.undo();
    batches.release();
  }
}
