package io.ocellus.graph;

import static java.util.Objects.requireNonNull;

import io.ocellus.codec.icc.Profile;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Shape;
import io.ocellus.value.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a frame's nodes as far as they go: the rules of checks, nulls and failures, for every
 * backend.
 */
@SuppressWarnings("ReferenceEquality") // Of markers.
final class Evaluation<O> {
  /** The status of a node that needs a later stage, another frame, or an answer. */
  static final Object PENDING = new Object();

  private final Frame<O> frame;
  private final Graph graph;
  private final Backend backend;
  private final PixelLimit limit;
  private final BitSet pending = new BitSet();
  private final BitSet steps = new BitSet();
  private final BitSet firstSteps = new BitSet();
  private final List<Held> images = new ArrayList<>();
  private final List<Held> tensors = new ArrayList<>();
  private final List<Held> usedImages = new ArrayList<>();
  private boolean hasLeftWork;

  Evaluation(Frame<O> frame, Backend backend, PixelLimit limit) {
    this.frame = frame;
    this.graph = frame.graph;
    this.backend = backend;
    this.limit = limit;
  }

  /** Whether more than host functions is pending. */
  boolean hasLeftWork() {
    return hasLeftWork;
  }

  /** Those that the backend is to make. */
  List<Held> images() {
    return images;
  }

  /** Those among them that are tensors. */
  List<Held> tensors() {
    return tensors;
  }

  /** Those that the backend is to read. */
  List<Held> usedImages() {
    return usedImages;
  }

  /** The backend's nodes that follow no other of its nodes. */
  BitSet firstSteps() {
    return firstSteps;
  }

  /** The node's status, unless it may yet change. */
  @Nullable Object certain(int node) {
    Object status = status(node);
    return frame.tentative.get(node) ? PENDING : status;
  }

  /** For a node of the frame's own level. */
  boolean isKnown(int node) {
    return frame.tentative.get(node) || isUsable(frame.get(node));
  }

  private boolean isUsable(@Nullable Object status) {
    return status != Frame.UNKNOWN
        && status != Frame.ASKED
        && !(status instanceof Loop)
        && (!(status instanceof Held image) || backend.reaches(image));
  }

  private @Nullable Object status(int node) {
    Operation operation = graph.operation(node);
    if (operation instanceof Control.Input input) {
      return frame.inputs[input.position()];
    }
    if (operation instanceof Control.Constant constant) {
      return constant.value();
    }
    if (graph.level(node) < frame.level) {
      return ofOuterFrame(node);
    }
    if (isKnown(node)) {
      return frame.get(node);
    }
    if (pending.get(node)) {
      return PENDING;
    }
    Object status;
    try {
      status = compute(node, operation, graph.inputs(node));
    } catch (ImageException e) {
      status = e;
    }
    if (status == PENDING) {
      pending.set(node);
      hasLeftWork |= !(operation instanceof HostFunction) && !waitsOnlyForItsBranch(node);
      return PENDING;
    }
    boolean followsStep = false;
    for (int input : graph.inputs(node)) {
      followsStep |= frame.tentative.get(input);
    }
    frame.set(node, status);
    frame.tentative.set(node, followsStep || steps.get(node));
    firstSteps.set(node, !followsStep && steps.get(node));
    return status;
  }

  private boolean waitsOnlyForItsBranch(int node) {
    return graph.operation(node) == Control.Plain.CHOOSE
        && certain(graph.inputs(node)[0]) != PENDING;
  }

  private @Nullable Object ofOuterFrame(int node) {
    Frame<O> outer = frame.at(graph.level(node));
    Object status = outer.tentative.get(node) ? Frame.UNKNOWN : outer.get(node);
    if (isUsable(status)) {
      return status;
    }
    outer.request(node, frame, status instanceof Held);
    hasLeftWork = true;
    return PENDING;
  }

  private @Nullable Object compute(int node, Operation operation, int[] inputs) {
    if (operation instanceof Operator operator) {
      return apply(node, operator, inputs);
    }
    if (operation instanceof HostFunction function) {
      return call(function, inputs);
    }
    if (operation instanceof BatchFunction function) {
      // Its input may have been evicted since, and need not be made again.
      return frame.get(node) == Frame.ASKED
          ? PENDING
          : given(
              certain(inputs[0]),
              value -> {
                frame.ask(node, function, value);
                return PENDING;
              });
    }
    if (operation instanceof ValueOperator operator) {
      return given(
          status(inputs[0]),
          image ->
              inputs.length == 1
                  ? read(node, operator, (Held) image)
                  : given(
                      certain(inputs[1]),
                      number ->
                          read(
                              node, operator.with(((Number) number).doubleValue()), (Held) image)));
    }
    if (operation instanceof Source source) {
      return given(certain(inputs[0]), value -> load(node, source.open(value, limit)));
    }
    if (operation instanceof Control.OverList all) {
      return given(
          certain(inputs[0]),
          list -> run(node, all.operator(), loadAll(node, (Image[]) list), new double[0]));
    }
    if (operation instanceof Control.Checked checked) {
      return given(
          status(inputs[0]),
          image -> {
            checked.check().check(((Held) image).shape());
            return image;
          });
    }
    if (operation instanceof Control.Element) {
      return frame.element();
    }
    return switch ((Control.Plain) operation) {
      case RECOVER -> status(inputs[0]) instanceof ImageException ? null : status(inputs[0]);
      case CHOOSE -> choose(certain(inputs[0]), inputs[1], inputs[2]);
      case SHAPE -> given(status(inputs[0]), image -> ((Held) image).shape());
      case VERIFY ->
          given(certain(graph.inputs(inputs[0])[0]), value -> verify(value, inputs[0], inputs[1]));
      case INDEX -> frame.index();
      case FOR_EACH ->
          given(certain(graph.inputs(inputs[0])[0]), list -> loop(node, (List<?>) list));
    };
  }

  /** Arguments count from the left, and the first that is null or has failed decides. */
  private @Nullable Object apply(int node, Operator operator, int[] inputs) {
    List<Held> given = new ArrayList<>(inputs.length);
    DoubleStream.Builder numbers = DoubleStream.builder();
    boolean isPending = false;
    for (int input : inputs) {
      Object status = graph.isImage(input) ? status(input) : certain(input);
      if (status == null || status instanceof RuntimeException) {
        return isPending ? PENDING : status;
      } else if (status instanceof Held image) {
        given.add(image);
      } else if (status instanceof Number number) {
        numbers.add(number.doubleValue());
      } else if (status instanceof List<?> spliced) {
        spliced.forEach(number -> numbers.add((Double) number));
      } else {
        isPending = true;
      }
    }
    return isPending ? PENDING : run(node, operator, given, numbers.build().toArray());
  }

  private Held run(int node, Operator operator, List<Held> inputs, double[] numbers) {
    operator.check(numbers);
    Shape shape = operator.shape(inputs.stream().map(Held::shape).toList(), numbers);
    limit.require(shape.width(), shape.height());
    usedImages.addAll(inputs);
    Held output = made(node, backend.apply(node, operator, inputs, numbers, shape));
    if (operator.gives() == Type.Pixels.TENSOR) {
      tensors.add(output);
    }
    return output;
  }

  private Held load(int node, StoredImage stored) {
    return made(node, backend.load(node, stored));
  }

  private List<Held> loadAll(int node, Image[] list) {
    return Arrays.stream(list).map(image -> load(node, new Load().open(image, limit))).toList();
  }

  private Held made(int node, Held image) {
    steps.set(node);
    images.add(image);
    return image;
  }

  private Promise read(int node, ValueOperator plain, Held image) {
    Shape shape = image.shape();
    plain.check(shape);
    boolean mayBeColour = shape.channels() == 3 || shape.channels() == 4;
    ValueOperator operator =
        mayBeColour ? plain.inColours(() -> profile(graph.inputs(node)[0])) : plain;
    usedImages.add(image);
    Promise promise = backend.read(node, operator, image);
    steps.set(node);
    return promise;
  }

  /** Follows an image that has been made back to its source. */
  private @Nullable Profile profile(int image) {
    for (int node = image; ; ) {
      Operation operation = graph.operation(node);
      int[] inputs = graph.inputs(node);
      if (operation instanceof Source source) {
        return source.profile(requireNonNull(status(inputs[0])));
      } else if (operation == Control.Plain.CHOOSE) {
        node = inputs[Boolean.TRUE.equals(status(inputs[0])) ? 1 : 2];
      } else if (operation instanceof Control.OverList
          || (operation instanceof Operator operator && !operator.keepsColourSpace())) {
        return null;
      } else {
        node = inputs[0];
      }
    }
  }

  private @Nullable Object call(HostFunction function, int[] inputs) {
    @Nullable Object[] statuses = new Object[inputs.length];
    boolean isPending = false;
    for (int i = 0; i < inputs.length; i++) {
      statuses[i] = certain(inputs[i]);
      isPending |= statuses[i] == PENDING;
    }
    return isPending ? PENDING : function.apply(statuses);
  }

  private @Nullable Object choose(@Nullable Object condition, int then, int otherwise) {
    if (condition == PENDING || condition instanceof RuntimeException) {
      return condition;
    }
    return status(Boolean.TRUE.equals(condition) ? then : otherwise);
  }

  /** The header is always checked for the own source. The stand-in only vouches for the data. */
  private @Nullable Object verify(Object value, int own, int standIn) {
    boolean isAlike = ((Source) graph.operation(own)).open(value, limit).failsAlike();
    return given(status(isAlike && opens(standIn, value) ? standIn : own), image -> true);
  }

  private boolean opens(int source, Object value) {
    try {
      ((Source) graph.operation(source)).open(value, limit);
      return true;
    } catch (ImageException e) {
      return false;
    }
  }

  private Object loop(int node, List<?> list) {
    if (list.isEmpty()) {
      return list;
    }
    if (!(frame.get(node) instanceof Loop)) {
      frame.startLoop(node, list);
    }
    return PENDING;
  }

  /** Passes on anything but a value, and otherwise takes the step. */
  private static @Nullable Object given(
      @Nullable Object status, Function<Object, @Nullable Object> step) {
    return status == null || status == PENDING || status instanceof RuntimeException
        ? status
        : step.apply(status);
  }
}
