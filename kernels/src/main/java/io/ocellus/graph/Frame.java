package io.ocellus.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The statuses of one level's nodes: for some rows that share inputs, for a row, or for an element.
 * A frame goes forward a {@link Stage} at a time, and joins its agenda whenever it can go on.
 *
 * @param <O> what its caller knows it by; an element has the owner of its loop's frame
 */
public final class Frame<O> implements Comparable<Frame<O>> {
  /** What {@link #get} gives for a node that has no status yet. */
  static final Object UNKNOWN = new Object();

  /** What it gives for a node whose question has no answer yet. */
  static final Object ASKED = new Object();

  private enum State {
    WAITING,
    ON_AGENDA,
    UNDER_WAY,
    DONE
  }

  final Graph graph;
  final int level;
  final @Nullable Object[] inputs;

  /** The nodes whose statuses hold only if the stage under way goes as planned. */
  final BitSet tentative = new BitSet();

  /** The nodes that inner frames wait for. */
  final BitSet requests = new BitSet();

  private final O owner;
  private final Agenda<O> agenda;
  private final @Nullable Frame<O> outer;
  private final long[] order;
  private final List<Frame<O>> waiters = new ArrayList<>();
  private final List<Held> kept = new ArrayList<>();
  private final @Nullable Object[] statuses;
  private @Nullable Object[] outputs = {};
  private @Nullable Loop<O> loop;
  private State state = State.WAITING;
  private int index;
  private int elements;
  private int losses;

  private Frame(
      Graph graph,
      int level,
      @Nullable Object[] inputs,
      O owner,
      Agenda<O> agenda,
      @Nullable Frame<O> outer,
      long... order) {
    this.graph = graph;
    this.level = level;
    this.inputs = inputs;
    this.owner = owner;
    this.agenda = agenda;
    this.outer = outer;
    this.order = order;
    this.statuses = new Object[graph.slotCount(level)];
    Arrays.fill(statuses, UNKNOWN);
  }

  /** For the rows from this one on, while their shared inputs are the same. Close it after them. */
  public static <O> Frame<O> shared(
      Graph graph, long row, @Nullable Object[] inputs, O owner, Agenda<O> agenda) {
    return new Frame<>(graph, Graph.SHARED, inputs, owner, agenda, null, row);
  }

  /** The shared frame is null only if the graph has no shared inputs. */
  public static <O> Frame<O> row(
      Graph graph,
      long row,
      @Nullable Object[] inputs,
      O owner,
      Agenda<O> agenda,
      @Nullable Frame<O> shared) {
    Frame<O> frame = new Frame<>(graph, Graph.ROW, inputs, owner, agenda, shared, row, 0);
    frame.wake();
    return frame;
  }

  public O owner() {
    return owner;
  }

  /** The number of the first row that it works for. */
  public long row() {
    return order[0];
  }

  public boolean isRow() {
    return level == Graph.ROW;
  }

  public boolean isElement() {
    return level >= Graph.FIRST_LOOP;
  }

  public boolean isDone() {
    return state == State.DONE;
  }

  /** Those of a row that is done. */
  public @Nullable Object[] outputs() {
    return outputs;
  }

  /** How often inner frames or workers have found that an image which it kept for them was gone. */
  public int losses() {
    return losses;
  }

  /** For a frame that was taken from the agenda. Null if it has no work for the backend now. */
  public @Nullable Stage<O> advance(Backend backend, PixelLimit limit) {
    if (isDone() || (outer != null && outer.isDone())) {
      close(); // A failure has made its work needless.
      return null;
    }
    state = State.UNDER_WAY;
    Stage<O> stage = new Stage<>(this, backend, limit);
    stage.plan();
    if (!tentative.isEmpty()) {
      return stage;
    }
    if (state == State.UNDER_WAY) {
      state = State.WAITING;
    }
    return null;
  }

  /** Lets go of its images and values. */
  public void close() {
    state = State.DONE;
    releaseAllBut(Set.of());
    Arrays.fill(statuses, UNKNOWN);
    wakeWaiters();
  }

  /** Depth first, so that what is begun ends before more is begun. */
  @Override
  public int compareTo(Frame<O> other) {
    return Arrays.compare(order, other.order);
  }

  @Nullable Object get(int node) {
    return statuses[graph.slot(node)];
  }

  void set(int node, @Nullable Object status) {
    statuses[graph.slot(node)] = status;
  }

  /** The frame that has the nodes of a level. */
  Frame<O> at(int wanted) {
    return level <= wanted || outer == null ? this : outer.at(wanted);
  }

  /** The nodes that it exists to compute. A shared frame has none but what it is asked for. */
  int[] goals() {
    return loop != null
        ? new int[] {loop.item()}
        : level == Graph.ROW ? graph.outputs() : new int[0];
  }

  int index() {
    return index;
  }

  @Nullable Object element() {
    return Objects.requireNonNull(loop).element(index());
  }

  /** Starts a frame for each element. Their statuses become the node's once they are all done. */
  void startLoop(int node, List<?> list) {
    Loop<O> started = new Loop<>(this, node, list);
    set(node, started);
    for (int i = 0; i < list.size(); i++) {
      long[] place = Arrays.copyOf(order, order.length + 1);
      // A shared frame's elements come before its first row.
      place[order.length] = (level == Graph.SHARED ? Integer.MIN_VALUE : 0) + (long) elements++;
      Frame<O> frame =
          new Frame<>(
              graph, graph.level(graph.inputs(node)[0]), inputs, owner, agenda, this, place);
      frame.loop = started;
      frame.index = i;
      frame.wake();
    }
  }

  void ask(int node, BatchFunction function, Object value) {
    if (get(node) != ASKED) {
      set(node, ASKED);
      agenda.questions().add(new Question<>(this, node, function, value));
    }
  }

  @SuppressWarnings("ReferenceEquality") // Of a marker.
  void answer(int node, @Nullable Object status) {
    losses += status == BatchFunction.LOST ? 1 : 0;
    set(node, status == BatchFunction.LOST ? UNKNOWN : status);
    wake();
  }

  void request(int node, Frame<O> waiter, boolean isLost) {
    losses += isLost && requests.isEmpty() ? 1 : 0;
    requests.set(node);
    waiters.add(waiter);
    wake();
  }

  void wakeWaiters() {
    waiters.forEach(Frame::wake);
    waiters.clear();
  }

  /** A frame that is under way goes on anyway, when its stage ends. */
  void wake() {
    if (state == State.WAITING) {
      state = State.ON_AGENDA;
      agenda.frames().add(this);
    }
  }

  void endStage() {
    if (isDone()) {
      close();
    } else {
      state = State.WAITING;
      wake();
    }
  }

  void finish(@Nullable Object[] results) {
    outputs = results;
    close();
    if (loop != null) {
      loop.deliver(index(), results[0]);
    }
  }

  void keep(Held image) {
    kept.add(image);
  }

  void releaseAllBut(Set<Held> needed) {
    kept.removeIf(
        image -> {
          if (!needed.contains(image)) {
            image.release();
          }
          return !needed.contains(image);
        });
  }

  boolean keepsImages() {
    return !kept.isEmpty();
  }
}
