package io.ocellus.model;

import io.ocellus.runtime.Device;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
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

  /** A process, and the workers that use it. */
  static final class Entry {
    final ModelServer server;
    final Set<ModelWorker> users = ConcurrentHashMap.newKeySet();
    private long lastUse;

    private Entry(ModelServer server) {
      this.server = server;
    }
  }

  private static final Map<Key, Entry> ENTRIES = new HashMap<>();
  private static @Nullable Timer watch;

  private ModelPool() {}

  static synchronized Entry join(Model model, @Nullable Device card, ModelWorker user) {
    ENTRIES.values().removeIf(entry -> entry.server.backlog.hasFailed());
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
          .forEach(ModelPool::stop);
      entry = new Entry(ModelServer.start(model, card));
      ENTRIES.put(new Key(model.terms(), card), entry);
      startWatch();
    }
    entry.users.add(user);
    return entry;
  }

  static synchronized void leave(Entry entry, ModelWorker user) {
    entry.users.remove(user);
    entry.lastUse = System.nanoTime();
    abandon(entry, user);
    // The user may have cancelled because of the model, which may be in a call that never returns.
    if (entry.users.isEmpty() && user.isCancelled()) {
      stop(entry);
    }
  }

  private static synchronized void check() {
    for (Entry entry : ENTRIES.values()) {
      // Spark does not always interrupt a task that it kills.
      entry.users.stream().filter(ModelWorker::isCancelled).forEach(user -> abandon(entry, user));
      entry.server.endIfHung();
      if (entry.server.model.isOver()
          || (entry.users.isEmpty()
              && System.nanoTime() - entry.lastUse > LONGEST_REST.toNanos())) {
        stop(entry);
      }
    }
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
              check();
            }
          };
      watch = new Timer("ocellus-model-watch", true);
      watch.schedule(check, MILLIS_BETWEEN_CHECKS, MILLIS_BETWEEN_CHECKS);
    }
  }

  private static void abandon(Entry entry, ModelWorker user) {
    entry.server.backlog.abandon(
        request -> request.asker().equals(user), new CancellationException("the task has ended"));
  }

  private static void stop(Entry entry) {
    entry.server.ended("is no longer wanted");
  }
}
