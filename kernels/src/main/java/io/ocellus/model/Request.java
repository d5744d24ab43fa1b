package io.ocellus.model;

import io.ocellus.graph.BatchFunction.Answer;
import io.ocellus.graph.Loan;
import io.ocellus.value.Precision;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One tensor on its way to a model. Whoever takes it from the queue closes its loan. */
record Request(
    Form form, Loan loan, ModelWorker asker, long nanos, CompletableFuture<Answer> answer) {
  /** What the tensors of a batch have in common. */
  record Form(Precision precision, List<Integer> dimensions) {
    int bytes() {
      return dimensions.stream().reduce(precision.bytes(), Math::multiplyExact);
    }
  }

  private record Result(@Nullable Object take, long bytes) implements Answer {}

  void give(@Nullable Object status, long bytes) {
    answer.complete(new Result(status, bytes));
  }

  void fail(RuntimeException failure) {
    answer.complete(
        () -> {
          throw failure;
        });
  }
}
