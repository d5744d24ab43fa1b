package io.ocellus.graph;

import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * As much of a frame's work as can be planned without seeing a pixel. It is planned as if every
 * file were sound, so it must end in one of {@link #settle}, {@link #undo}, {@link #fail} and
 * {@link #refuse}.
 */
public final class Stage<O> {
  private final Frame<O> frame;
  private final Backend backend;
  private final PixelLimit limit;
  private final Evaluation<O> evaluation;
  private boolean keepsOnlyTensors;

  Stage(Frame<O> frame, Backend backend, PixelLimit limit) {
    this.frame = frame;
    this.backend = backend;
    this.limit = limit;
    this.evaluation = new Evaluation<>(frame, backend, limit);
  }

  public Frame<O> frame() {
    return frame;
  }

  /** Whether the frame is done once this is settled. */
  public boolean isLast() {
    return frame.level != Graph.SHARED && !evaluation.hasLeftWork();
  }

  /** Whether all that it keeps is for a worker, which takes it as soon as it can. */
  public boolean keepsOnlyTensors() {
    return keepsOnlyTensors;
  }

  /** The backend has done the work, and fulfilled its promises. */
  public void settle() {
    frame.tentative.stream()
        .forEach(
            node -> {
              if (frame.get(node) instanceof Promise promise) {
                frame.set(node, promise.status());
              }
            });
    frame.tentative.clear();
    evaluation.images().forEach(frame::keep);
    if (!isLast()) {
      frame.endStage();
    } else if (frame.advance(backend, limit) != null || !frame.isDone()) {
      throw new IllegalStateException("a frame has work left after its last stage");
    }
  }

  /** The work was not done, and is to be planned again. */
  public void undo() {
    frame.tentative.stream().forEach(node -> frame.set(node, Frame.UNKNOWN));
    frame.tentative.clear();
    evaluation.images().forEach(Held::release);
    frame.endStage();
  }

  /** One node has failed, so what follows it is to be planned again. */
  public void fail(int node, RuntimeException reason) {
    undo();
    frame.set(node, reason);
  }

  /** The work cannot be done. It is as if each node that it starts with had failed. */
  public void refuse(RuntimeException reason) {
    undo();
    evaluation.firstSteps().stream().forEach(node -> frame.set(node, reason));
  }

  void plan() {
    int[] goals = frame.goals();
    @Nullable Object[] results = new Object[goals.length];
    boolean isDone = frame.level != Graph.SHARED;
    for (int i = 0; i < goals.length; i++) {
      results[i] = evaluation.certain(goals[i]);
      isDone &= results[i] != Evaluation.PENDING;
    }
    if (isDone) {
      frame.finish(results);
      return;
    }
    answerRequests();
    if (frame.keepsImages() || !isLast()) {
      Set<Held> needed = neededLater();
      List<Held> kept = evaluation.images().stream().filter(needed::contains).toList();
      kept.forEach(Held::keep);
      keepsOnlyTensors = !kept.isEmpty() && evaluation.tensors().containsAll(kept);
      // This stage may still use those of earlier stages.
      needed.addAll(evaluation.usedImages());
      frame.releaseAllBut(needed);
    }
  }

  private void answerRequests() {
    BitSet requests = frame.requests;
    int before = requests.cardinality();
    for (int node = requests.nextSetBit(0); node >= 0; node = requests.nextSetBit(node + 1)) {
      if (evaluation.certain(node) != Evaluation.PENDING) {
        requests.clear(node);
      }
    }
    if (requests.cardinality() < before) {
      frame.wakeWaiters();
    }
  }

  /** The images that can be reached from the goals through nodes that have no status yet. */
  private Set<Held> neededLater() {
    Set<Held> needed = Collections.newSetFromMap(new IdentityHashMap<>());
    BitSet seen = new BitSet();
    for (int goal : frame.level == Graph.SHARED ? frame.graph.outputs() : frame.goals()) {
      collect(goal, seen, needed);
    }
    return needed;
  }

  private void collect(int node, BitSet seen, Set<Held> needed) {
    int level = frame.graph.level(node);
    if (level < frame.level || seen.get(node)) {
      return;
    }
    seen.set(node);
    if (level > frame.level || !evaluation.isKnown(node)) {
      for (int input : frame.graph.inputs(node)) {
        collect(input, seen, needed);
      }
    } else if (frame.get(node) instanceof Held image) {
      needed.add(image);
    }
  }
}
