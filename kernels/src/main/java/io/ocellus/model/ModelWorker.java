package io.ocellus.model;

import static java.util.Objects.requireNonNull;

import com.sun.jna.Platform;
import io.ocellus.graph.BatchFunction;
import io.ocellus.graph.BatchFunction.Answer;
import io.ocellus.graph.Held;
import io.ocellus.graph.Loan;
import io.ocellus.image.Heap;
import io.ocellus.ops.encode.ToTensor;
import io.ocellus.runtime.Device;
import io.ocellus.value.BinaryTensor;
import io.ocellus.value.Precision;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One task's use of a model's process, which it shares with the other tasks. */
public final class ModelWorker implements BatchFunction.Worker {
  /** What asks for results. Its model stays until it is over. Equal ones are one. */
  public interface Task {
    boolean isCancelled();

    boolean isOver();
  }

  /** Until the size of a result is known. */
  private static final int FIRST_ROWS = 2;

  final Task task;
  private final @Nullable ToTensor made;
  private final Model model;
  private final @Nullable Device card;
  private ModelPool.@Nullable Entry entry;

  /**
   * @param made how the {@link Held} tensors were made; null if it is given {@link BinaryTensor}s
   */
  public ModelWorker(Model model, @Nullable ToTensor made, @Nullable Device card, Task task) {
    if (!Platform.isLinux()) {
      throw new ModelException(model.terms().name(), "can only run on Linux");
    }
    this.model = model;
    this.made = made;
    this.card = card;
    this.task = task;
  }

  /** The run bounds the tensors, and this bounds the results that wait to be taken. */
  @Override
  public int width() {
    long result = entry == null ? 0 : entry.server.backlog.largestResult();
    return result == 0
        ? FIRST_ROWS
        : (int) Math.min(Integer.MAX_VALUE, 1 + Heap.SMALL_ROW / result);
  }

  @Override
  public void awaitTurn() throws InterruptedException {
    if (entry != null) {
      entry.server.backlog.awaitTurn(task::isCancelled);
    }
  }

  @Override
  public CompletableFuture<Answer> ask(Object value) {
    if (value instanceof BinaryTensor tensor) {
      return send(tensor.precision(), tensor.shape(), new Loan.OnHost(tensor.data()));
    }
    Held held = (Held) value;
    Loan loan = held.lend();
    ToTensor form = requireNonNull(made);
    return loan == null
        ? CompletableFuture.completedFuture(() -> BatchFunction.LOST)
        : send(form.precision(), form.dimensions(held.shape()), loan);
  }

  @Override
  public void close() {
    if (entry != null) {
      entry.abandon(request -> request.asker().equals(this));
      entry = null;
    }
  }

  private CompletableFuture<Answer> send(Precision precision, int[] dimensions, Loan loan) {
    if (entry == null) {
      entry = ModelPool.join(model, card, task);
    }
    Request.Form form = new Request.Form(precision, Arrays.stream(dimensions).boxed().toList());
    Request request = new Request(form, loan, this, System.nanoTime(), new CompletableFuture<>());

    entry.server.backlog.add(request);
    return request.answer();
  }
}
