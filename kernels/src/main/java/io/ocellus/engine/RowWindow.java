package io.ocellus.engine;

import io.ocellus.graph.Agenda;
import io.ocellus.graph.Frame;
import io.ocellus.graph.Graph;
import io.ocellus.image.Heap;
import io.ocellus.image.Image;
import io.ocellus.runtime.Device;
import io.ocellus.schedule.HeapNeed;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The rows that have been read and not yet handed on, in order, with their frames' agenda. */
final class RowWindow<T> {
  private record Entry<T>(Row<T> row, Frame<RowState> frame, @Nullable Group group) {}

  /** Neighbouring rows whose shared inputs are equal. */
  private static final class Group {
    final Frame<RowState> frame;
    final @Nullable Object[] inputs;

    /** Of the shared inputs. */
    final long bytes;

    /** Its rows in the window, and one more while further rows may join it. */
    int holders = 1;

    Group(Frame<RowState> frame, @Nullable Object[] inputs, long bytes) {
      this.frame = frame;
      this.bytes = bytes;
      this.inputs = inputs;
    }
  }

  private static final int MOST_ROWS = 8192;

  private final Graph graph;
  private final long expectedRows;
  private final Iterator<Row<T>> source;
  private final Agenda<RowState> agenda = new Agenda<>();
  private final Workers workers;
  private final Deque<Entry<T>> entries = new ArrayDeque<>();
  private @Nullable Group group;
  private @Nullable Exception sourceFailure;
  private boolean hasEnded;
  private long rowsRead;
  private long bytes;

  RowWindow(Graph graph, Iterator<Row<T>> source, long expectedRows, @Nullable Device card) {
    this.graph = graph;
    this.workers = new Workers(agenda.questions(), card);
    this.expectedRows = expectedRows;
    this.source = source;
  }

  /** For timing: one that has read all these rows. */
  static RowWindow<Graph> ofAll(Graph graph, List<@Nullable Object[]> rows) {
    RowWindow<Graph> window =
        new RowWindow<>(
            graph,
            rows.stream().map(row -> new Row<>(graph, 0, row)).iterator(),
            rows.size(),
            null);
    rows.forEach(row -> window.read());
    return window;
  }

  /** The frames that can go on, the earliest row's first. */
  Queue<Frame<RowState>> agenda() {
    return agenda.frames();
  }

  long rowsRead() {
    return rowsRead;
  }

  /**
   * For an empty agenda: reads a row while the workers have room for its questions, and else takes
   * an answer. Says no if it could only wait for rows that it has read already.
   *
   * @param mostBytes of all its rows. With so many, only the first row gets its answers.
   */
  boolean feed(long mostBytes, boolean mayRead) {
    workers.send(firstRow());
    // Rows that can leave make room first, or a full window would be refilled a row at a time.
    if (!agenda().isEmpty() || workers.pollOldest(firstRow())) {
      return true;
    }
    // Past the rows that are expected, it reads at most as many again as have been taken.
    boolean wantsRow =
        mayRead
            && !hasEnded
            && hasRoom(mostBytes)
            && entries.size() < MOST_ROWS
            && rowsRead < Math.max(expectedRows, 2 * firstRow());
    if (wantsRow && workers.areBusy()) {
      return workers.await(Long.MAX_VALUE);
    }
    return (wantsRow && read()) || workers.poll(lastRowToAnswer(mostBytes));
  }

  /** For an empty agenda, where all runs in Java. */
  void feedOrAwait() {
    if (!feed(Heap.SMALL_ROW, true)) {
      awaitAnswer(Heap.SMALL_ROW);
    }
  }

  /** For when nothing else can go on. */
  void awaitAnswer(long mostBytes) {
    workers.send(firstRow());
    if (agenda().isEmpty() && !workers.await(lastRowToAnswer(mostBytes))) {
      throw new IllegalStateException("the first row is not done, but waits for nothing");
    }
  }

  void awaitTurn() {
    workers.awaitTurn();
  }

  void close() {
    workers.close();
  }

  private long firstRow() {
    return rowsRead - entries.size();
  }

  private boolean hasRoom(long mostBytes) {
    return bytes < mostBytes || (mostBytes > 0 && entries.size() < 2);
  }

  private long lastRowToAnswer(long mostBytes) {
    return hasRoom(mostBytes) ? Long.MAX_VALUE : firstRow();
  }

  /** The frame of the row that is next to leave. */
  Frame<RowState> first() {
    return entries.getFirst().frame();
  }

  /** A failure met while reading ahead counts only once the rows before it have been taken. */
  boolean hasRows() {
    return !entries.isEmpty() || read();
  }

  @SuppressWarnings("unchecked") // Scala's iterators throw checked exceptions without saying so.
  <E extends Exception> void throwSourceFailure() throws E {
    if (sourceFailure != null) {
      throw (E) sourceFailure;
    }
  }

  /** Says whether there was another row. */
  private boolean read() {
    try {
      hasEnded = hasEnded || !source.hasNext();
      if (!hasEnded) {
        add(source.next());
      }
    } catch (Exception e) {
      sourceFailure = e;
      hasEnded = true;
    }
    return !hasEnded;
  }

  /** The first row, which is done, with its outputs. */
  Row<T> take() {
    Entry<T> entry = entries.removeFirst();
    entry.frame().owner().leave();
    leave(entry.group());
    return entry.row().with(entry.frame().outputs());
  }

  private void add(Row<T> row) {
    Group joined = graph.sharedInputs().length == 0 ? null : join(row.values());
    Frame<RowState> shared = joined == null ? null : joined.frame;
    RowState common = shared == null ? null : shared.owner();
    RowState state =
        new RowState(row.bytes() - (joined == null ? 0 : joined.bytes), common, this::count);
    entries.addLast(
        new Entry<>(row, Frame.row(graph, rowsRead++, row.values(), state, agenda, shared), group));
  }

  /** The row's copies of the shared inputs are replaced by those of the group's first row. */
  private Group join(@Nullable Object[] inputs) {
    Group last = group;
    int[] positions = graph.sharedInputs();
    if (last != null && Arrays.stream(positions).allMatch(i -> isSame(inputs[i], last.inputs[i]))) {
      Arrays.stream(positions).forEach(i -> inputs[i] = last.inputs[i]);
      last.holders++;
      return last;
    }
    leave(last);
    long sharedBytes = HeapNeed.bytes(Arrays.stream(positions).mapToObj(i -> inputs[i]).toArray());
    RowState state = new RowState(sharedBytes, null, this::count);
    group = new Group(Frame.shared(graph, rowsRead, inputs, state, agenda), inputs, sharedBytes);
    group.holders++;
    return group;
  }

  private void count(long change) {
    bytes += change;
  }

  private void leave(@Nullable Group left) {
    if (left != null && --left.holders == 0) {
      left.frame.owner().leave();
      left.frame.close();
    }
  }

  private static boolean isSame(@Nullable Object value, @Nullable Object other) {
    return value instanceof Image image && other instanceof Image that
        ? image.shape().equals(that.shape()) && Arrays.equals(image.data(), that.data())
        : Objects.deepEquals(value, other);
  }
}
