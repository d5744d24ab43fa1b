package io.ocellus.model;

import static java.util.Objects.requireNonNull;

import com.sun.jna.Platform;
import io.ocellus.graph.BatchFunction;
import io.ocellus.graph.BatchFunction.Answer;
import io.ocellus.graph.Held;
import io.ocellus.graph.Loan;
import io.ocellus.ops.encode.ToTensor;
import io.ocellus.runtime.Device;
import io.ocellus.value.BinaryTensor;
import io.ocellus.value.Precision;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One task's use of a model's process, which it shares with the other tasks. */
public final class ModelWorker implements BatchFunction.Worker {
  private final @Nullable ToTensor made;
  private final BooleanSupplier isCancelled;
  private final Model model;
  private final @Nullable Device card;
  private ModelPool.@Nullable Entry entry;

  /**
   * @param made how the {@link Held} tensors were made; null if it is given {@link BinaryTensor}s
   */
  public ModelWorker(
      Model model, @Nullable ToTensor made, @Nullable Device card, BooleanSupplier isCancelled) {
    if (!Platform.isLinux()) {
      throw new ModelException(model.terms().name(), "can only run on Linux");
    }
    this.model = model;
    this.made = made;
    this.card = card;
    this.isCancelled = isCancelled;
  }

  /** The run's window bounds the tensors on the heap, and its turns those on the device. */
  @Override
  public int width() {
    return Integer.MAX_VALUE;
  }

  @Override
  public void awaitTurn() throws InterruptedException {
    if (entry != null) {
      entry.server.backlog.awaitTurn(this::isCancelled);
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
      ModelPool.leave(entry, this);
      entry = null;
    }
  }

  boolean isCancelled() {
    return isCancelled.getAsBoolean();
  }

  private CompletableFuture<Answer> send(Precision precision, int[] dimensions, Loan loan) {
    if (entry == null) {
      entry = ModelPool.join(model, card, this);
    }
    Request.Form form = new Request.Form(precision, Arrays.stream(dimensions).boxed().toList());
    Request request = new Request(form, loan, this, System.nanoTime(), new CompletableFuture<>());

    entry.server.backlog.add(request);
    return request.answer();
  }
}
