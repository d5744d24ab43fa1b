package io.ocellus.schedule;

import io.ocellus.graph.Held;
import io.ocellus.graph.Loan;
import io.ocellus.graph.Operator;
import io.ocellus.graph.Promise;
import io.ocellus.graph.StoredImage;
import io.ocellus.graph.ValueOperator;
import io.ocellus.image.Footprint;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Shape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One stage in plain Java. Its need of heap is known before any of it is run. */
public final class HostPlan extends Plan {
  /** A node that could not be computed. */
  public record Failure(int node, ImageException reason) {}

  private static final class OnHeap implements Held {
    final Shape shape;

    /** None for a row's input, which is on the heap anyway. */
    final long bytes;

    @Nullable Image image;
    @Nullable Step lastUse;
    boolean isKept;

    OnHeap(Shape shape, long bytes) {
      this.shape = shape;
      this.bytes = bytes;
    }

    Image image() {
      return Objects.requireNonNull(image);
    }

    @Override
    public Shape shape() {
      return shape;
    }

    @Override
    public void keep() {
      isKept = true;
    }

    @Override
    public void release() {
      image = null;
    }

    @Override
    public @Nullable Loan lend() {
      return image == null ? null : new Loan.OnHost(image.data());
    }
  }

  /** Its images are its inputs, and then its output if it has one. */
  private record Step(int node, List<OnHeap> images, Runnable count, Runnable work) {}

  private final List<Step> steps = new ArrayList<>();
  private final Set<OnHeap> made = new HashSet<>();
  private final List<Promise> promises = new ArrayList<>();
  private final List<Object> values = new ArrayList<>();
  private @Nullable Failure failure;
  private long decodeNanos;

  public HostPlan(HeapNeed heap) {
    super(heap);
  }

  /** Adds up the heap, once the stage is planned and it is known which images are kept. */
  public void seal() {
    steps.sort(Comparator.comparingInt(Step::node));
    Set<OnHeap> earlier = new HashSet<>();
    for (Step step : steps) {
      for (OnHeap image : step.images()) {
        if (!made.contains(image) && earlier.add(image)) {
          heap.hold(image.bytes);
        }
        image.lastUse = step;
      }
    }
    for (Step step : steps) {
      step.count().run();
      endingAt(step).forEach(image -> heap.drop(image.bytes));
    }
  }

  /** Returns the values of the host's operators. It may be tried again after an error. */
  public Object[] run() {
    inputPixels = 0;
    hostDecodes = 0;
    operators = 0;
    boolean isWhole = false;
    try {
      for (Step step : steps) {
        try {
          step.work().run();
        } catch (ImageException e) {
          failure = new Failure(step.node(), e);
          return new Object[0];
        }
        endingAt(step).forEach(OnHeap::release);
      }
      isWhole = true;
      return values.toArray();
    } finally {
      values.clear();
      if (!isWhole) {
        withdraw();
      }
    }
  }

  @Override
  public void withdraw() {
    made.forEach(OnHeap::release);
    promises.forEach(Promise::withdraw);
  }

  /** Null if the run went as planned. */
  public @Nullable Failure failure() {
    return failure;
  }

  public long decodeNanos() {
    return decodeNanos;
  }

  @Override
  public boolean reaches(Held image) {
    return image instanceof OnHeap held && held.image != null;
  }

  @Override
  public Held load(int node, StoredImage stored) {
    Shape shape = stored.shape();
    OnHeap output = stored.isFile() ? make(shape) : new OnHeap(shape, 0);
    made.add(output);
    Runnable count =
        () -> {
          heap.hold(output.bytes);
          heap.step(shape, stored.hostScratch());
        };
    Runnable work =
        () -> {
          inputPixels += shape.pixels();
          hostDecodes += stored.isFile() ? 1 : 0;
          long start = System.nanoTime();
          output.image = stored.onHost();
          decodeNanos += System.nanoTime() - start;
        };
    steps.add(new Step(node, List.of(output), count, work));
    return output;
  }

  @Override
  public Held apply(int node, Operator operator, List<Held> given, double[] numbers, Shape shape) {
    List<OnHeap> inputs = given.stream().map(OnHeap.class::cast).toList();
    OnHeap output = make(shape);
    made.add(output);
    Runnable count =
        () -> {
          heap.hold(output.bytes);
          Footprint scratch = operator.hostScratch(given.stream().map(Held::shape).toList(), shape);
          heap.step(shape, scratch);
          heap.step(inputs.get(0).shape, scratch);
        };
    Runnable work =
        () -> {
          operators++;
          output.image = Image.zeros(shape);
          operator.onHost(inputs.stream().map(OnHeap::image).toList(), numbers, output.image());
        };
    steps.add(
        new Step(node, Stream.concat(inputs.stream(), Stream.of(output)).toList(), count, work));
    return output;
  }

  @Override
  public Promise read(int node, ValueOperator operator, Held given) {
    OnHeap input = (OnHeap) given;
    Promise promise = new Promise();
    promises.add(promise);
    Runnable work =
        () -> {
          operators++;
          values.add(promise.fulfil(() -> operator.read(input.image())));
        };
    steps.add(new Step(node, List.of(input), () -> heap.read(input.shape, operator), work));
    return promise;
  }

  private static OnHeap make(Shape shape) {
    shape.requireRoom();
    return new OnHeap(shape, shape.bytes());
  }

  /** An image of an earlier stage is released by its frame. */
  @SuppressWarnings("ReferenceEquality")
  private Stream<OnHeap> endingAt(Step step) {
    return step.images().stream()
        .distinct()
        .filter(image -> image.lastUse == step && !image.isKept && made.contains(image));
  }
}
