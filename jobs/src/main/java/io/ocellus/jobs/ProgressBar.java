package io.ocellus.jobs;

import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Redraws one line on a terminal. In a log it adds a line for each step of the bar instead. */
final class ProgressBar implements AutoCloseable {
  private static final int STEPS = 20;

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

  @SuppressWarnings("SystemConsoleNull") // Its replacement needs Java 22.
  private final boolean onTerminal = System.console() != null;

  private final PrintWriter out;
  private final long total;
  private final LongSupplier done;
  private final ScheduledFuture<?> ticks;
  private int stepsDrawn;

  ProgressBar(PrintWriter out, long total, LongSupplier done) {
    this.out = out;
    this.total = total;
    this.done = done;
    this.ticks = timer.scheduleAtFixedRate(this::draw, 0, 250, TimeUnit.MILLISECONDS);
  }

  @Override
  public synchronized void close() {
    draw();
    ticks.cancel(false);
    timer.shutdown();
    if (onTerminal) {
      out.println();
    }
  }

  private synchronized void draw() {
    long count = Math.min(done.getAsLong(), total);
    int steps = (int) (count * STEPS / Math.max(total, 1));
    if (!timer.isShutdown() && (onTerminal || steps > stepsDrawn)) {
      String bar = "#".repeat(steps) + ".".repeat(STEPS - steps);
      out.printf(
          Locale.ROOT,
          onTerminal ? "\r[%s] %,d of %,d parts" : "[%s] %,d of %,d parts%n",
          bar,
          count,
          total);
      out.flush();
      stepsDrawn = steps;
    }
  }
}
