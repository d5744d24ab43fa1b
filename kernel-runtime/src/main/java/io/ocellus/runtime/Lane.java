package io.ocellus.runtime;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one task needs for itself: queues, and kernel objects, whose arguments are not thread-safe.
 */
public final class Lane implements AutoCloseable {
  private final Context context;
  private final List<Queue> queues;
  private final Map<Kernel.Signature, Kernel> kernels = new HashMap<>();
  private int turn;

  Lane(Context context, List<Queue> queues) {
    this.context = context;
    this.queues = queues;
  }

  public Context context() {
    return context;
  }

  /** Alternates between two queues, so that one batch's copies overlap the other's kernels. */
  public Queue nextQueue() {
    turn ^= 1;
    return queues.get(turn);
  }

  /** Builds the program if no lane has yet, and checks the signature against it. */
  public Kernel kernel(Kernel.Signature signature) {
    return kernels.computeIfAbsent(
        signature, key -> new Kernel(context.programs().with(key), key, queues.get(0)));
  }

  /** Hands the lane back to its context. Call it once for each lease. */
  @Override
  public void close() {
    context.giveBack(this);
  }

  void releaseKernels() {
    kernels.values().forEach(Kernel::release);
  }
}
