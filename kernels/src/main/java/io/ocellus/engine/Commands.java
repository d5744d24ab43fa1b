package io.ocellus.engine;

import io.ocellus.runtime.Event;
import io.ocellus.runtime.OpenClException;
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
      for (Command command : open) {
        // NVIDIA's driver may report a later command's end before an earlier one's.
        command.event().await();
        nanos.merge(command.time(), command.event().nanos(), Long::sum);
      }
    } catch (OpenClException e) {
      // Those that follow may still be using the batch's memory.
      open.get(open.size() - 1).event().outlast();
      throw e;
    } finally {
      open.forEach(command -> command.event().close());
      open.clear();
    }
  }
}
