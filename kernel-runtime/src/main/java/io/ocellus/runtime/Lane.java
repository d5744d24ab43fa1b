package io.ocellus.runtime;

import java.util.ArrayList;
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
    this.queues = new ArrayList<>(queues);
  }

  public Context context() {
    return context;
  }

  /** Takes this many queues in turn, so that one batch's copies overlap the others' kernels. */
  public Queue nextQueue(int count) {
    while (queues.size() < count) {
      queues.add(context.laneQueue());
    }
    turn = (turn + 1) % count;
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
