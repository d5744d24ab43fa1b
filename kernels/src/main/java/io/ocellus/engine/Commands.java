package io.ocellus.engine;

import io.ocellus.runtime.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a batch has enqueued, and what each command's time counts as. */
final class Commands {
  private record Command(Event event, Counter time) {}

  private final List<Command> open = new ArrayList<>();

  void add(Event event, Counter time) {
    open.add(new Command(event, time));
  }

  /** Waits for them all, and releases them even if one has failed. */
  void await(Map<Counter, Long> nanos) {
    try {
      if (!open.isEmpty()) {
        // The queue runs in order.
        open.get(open.size() - 1).event().await();
      }
      open.forEach(command -> nanos.merge(command.time(), command.event().nanos(), Long::sum));
    } finally {
      open.forEach(command -> command.event().close());
      open.clear();
    }
  }
}
