package io.ocellus.engine;

import static java.util.Objects.requireNonNull;

import io.ocellus.graph.Graph;
import io.ocellus.graph.PixelLimit;
import io.ocellus.runtime.Context;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs graphs on the chosen device. Engines are cheap: they share the device's one context. */
public final class Engine {
  /** Engines take the cards in turn. */
  private static final AtomicInteger TURN = new AtomicInteger();

  private final EngineOptions options;
  private final List<WatchedDevice> cards;
  private final @Nullable WatchedDevice card;
  private final @Nullable String missing;

  /** Throws {@link NoDeviceException} if the options insist on a device that is not there. */
  public Engine(EngineOptions options) {
    this(options, WatchedDevice::allowed);
  }

  Engine(EngineOptions options, Function<EngineOptions, List<WatchedDevice>> finder) {
    List<WatchedDevice> found = List.of();
    String reason = null;
    try {
      found = options.device() == DeviceChoice.JAVA ? found : finder.apply(options);
    } catch (NoDeviceException e) {
      if (options.device() != DeviceChoice.AUTO) {
        throw new NoDeviceException(
            "the device '%s' was asked for, but %s"
                .formatted(options.device().word(), e.getMessage()));
      }
      reason = e.getMessage();
    }
    List<WatchedDevice> fit = found.stream().filter(each -> each.reasonToRest() == null).toList();
    List<WatchedDevice> choices = fit.isEmpty() ? found : fit;
    this.options = options;
    this.cards = found;
    this.card =
        found.isEmpty() ? null : choices.get(Math.floorMod(TURN.getAndIncrement(), choices.size()));
    this.missing = reason;
  }

  public String deviceName() {
    return card == null ? DeviceChoice.JAVA.word() : card.device().name();
  }

  public int cardCount() {
    return cards.size();
  }

  public boolean usesOpenCl() {
    return card != null && (options.device() != DeviceChoice.AUTO || card.reasonToRest() == null);
  }

  /** Makes the device's context now, which the first run would do otherwise. */
  public void prepare() {
    context();
  }

  public <T> Run<T> run(Graph graph, Iterator<Row<T>> rows, Counter.Sink counts) {
    return run(graph, rows, Long.MAX_VALUE, HeapBudget.OF_JVM.passing(), counts);
  }

  /**
   * Large rows, and what they leave behind, count against the account.
   *
   * @param expectedRows how many the caller is likely to take; more are read only as they are
   *     needed
   */
  public <T> Run<T> run(
      Graph graph,
      Iterator<Row<T>> rows,
      long expectedRows,
      HeapBudget.Account heap,
      Counter.Sink counts) {
    InJava java = new InJava(new PixelLimit(options.maxPixels()), new Admission(heap, counts));
    if (card != null && usesOpenCl()) {
      return new DeviceRun<>(this, graph, java, rows, expectedRows);
    }
    RowWindow<T> window =
        new RowWindow<>(graph, rows, expectedRows, card == null ? null : card.device());
    if (options.device() == DeviceChoice.JAVA) {
      return new HostRun<>(window, java, null);
    }
    String what = "runs on java, because " + (card == null ? missing : card.reasonToRest());
    if (card != null || WatchedDevice.isMissed(options)) {
      counts.warn(what);
    } else {
      counts.note(what);
    }
    return new HostRun<>(
        window, java, card == null ? Counter.FOR_WANT_OF_A_GPU : Counter.AFTER_FAULTS);
  }

  /** The outputs of one row, from Java. */
  public static @Nullable Object[] inJava(
      Graph graph, @Nullable Object[] inputs, long maxPixels, HeapBudget.Account heap) {
    InJava java =
        new InJava(new PixelLimit(maxPixels), new Admission(heap, (counter, amount) -> {}));
    RowWindow<Graph> window =
        new RowWindow<>(graph, List.of(new Row<>(graph, 0, inputs)).iterator(), 1, null);
    try (Run<Graph> run = new HostRun<>(window, java, null)) {
      return run.next().values();
    }
  }

  public static @Nullable Object[] inJava(Graph graph, @Nullable Object[] inputs) {
    return inJava(graph, inputs, Long.MAX_VALUE, HeapBudget.OF_JVM.passing());
  }

  EngineOptions options() {
    return options;
  }

  WatchedDevice card() {
    return requireNonNull(card);
  }

  Context context() {
    return Context.of(card().device(), options.budgets(card().device(), cards.size()));
  }
}
