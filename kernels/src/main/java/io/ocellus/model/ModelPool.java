package io.ocellus.model;

import io.ocellus.model.ModelWorker.Task;
import io.ocellus.runtime.Device;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * This JVM's model processes: one for each model and card, from its first use until it is not
 * wanted.
 */
final class ModelPool {
  private static final Duration LONGEST_REST = Duration.ofMinutes(5);

  /** Of those that no task uses, when another starts. */
  private static final int MOST_IDLE = 2;

  private static final long MILLIS_BETWEEN_CHECKS = 250;

  private record Key(Model.Terms terms, @Nullable Device card) {}

  /** A process, and the tasks that have used it and are not over. */
  static final class Entry {
    final ModelServer server;
    private final Set<Task> users = new HashSet<>();
    private long lastUse;

    private Entry(ModelServer server) {
      this.server = server;
    }

    void abandon(Predicate<Request> which) {
      server.backlog.abandon(which, new CancellationException("the task has ended"));
    }

    private void check() {
      boolean isCancelled = users.stream().anyMatch(Task::isCancelled);
      if (isCancelled) {
        // Spark does not always interrupt a task that it kills.
        abandon(request -> request.asker().task.isCancelled());
      }
      lastUse = users.isEmpty() ? lastUse : System.nanoTime();
      users.removeIf(Task::isOver);
      server.endIfHung();
      // A user may have cancelled because of the model, which may be in a call that never returns.
      boolean isUnwanted = isCancelled || System.nanoTime() - lastUse > LONGEST_REST.toNanos();
      if (server.model.isOver() || (users.isEmpty() && isUnwanted)) {
        stop();
      }
    }

    private void stop() {
      server.ended("is no longer wanted");
    }
  }

  private static final Map<Key, Entry> ENTRIES = new HashMap<>();
  private static @Nullable Timer watch;

  private ModelPool() {}

  static synchronized Entry join(Model model, @Nullable Device card, Task user) {
    check();
    Entry entry = ENTRIES.get(new Key(model.terms(), card));
    if (entry == null && card == null) {
      // Rows that run one at a time have no card, and can use the copy on any.
      entry =
          ENTRIES.values().stream()
              .filter(each -> each.server.model.terms().equals(model.terms()))
              .findAny()
              .orElse(null);
    }
    if (entry == null) {
      ENTRIES.values().stream()
          .filter(each -> each.users.isEmpty())
          .sorted(Comparator.comparingLong(each -> -each.lastUse))
          .skip(MOST_IDLE)
          .forEach(Entry::stop);
      entry = new Entry(ModelServer.start(model, card));
      ENTRIES.put(new Key(model.terms(), card), entry);
      startWatch();
    }
    entry.users.add(user);
    return entry;
  }

  private static synchronized void check() {
    ENTRIES.values().forEach(Entry::check);
    ENTRIES.values().removeIf(entry -> entry.server.backlog.hasFailed());
    if (ENTRIES.isEmpty() && watch != null) {
      watch.cancel();
      watch = null;
    }
  }

  private static void startWatch() {
    if (watch == null) {
      TimerTask check =
          new TimerTask() {
            @Override
            public void run() {
              try {
                check();
              } catch (OutOfMemoryError e) {
                // It would end the timer, and the next check may have room.
              }
            }
          };
      watch = new Timer("ocellus-model-watch", true);
      watch.schedule(check, MILLIS_BETWEEN_CHECKS, MILLIS_BETWEEN_CHECKS);
    }
  }
}
