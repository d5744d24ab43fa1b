package io.ocellus.pipeline;

import java.util.ArrayList;
import java.util.List;

/** Builds a pipeline in which equal nodes are one, and masks are converted where needed. */
public final class PipelineBuilder {
  private final List<Node> nodes = new ArrayList<>();
  private final List<Pipeline.Output> outputs = new ArrayList<>();

  /** Returns the node's position. */
  public int add(Node node) {
    if (node instanceof Node.Apply apply) {
      Form form = apply.operator().takes();
      List<Integer> images = apply.images().stream().map(image -> in(form, image)).toList();
      return intern(nodes, new Node.Apply(apply.operator(), images, apply.numbers()));
    }
    return intern(nodes, node);
  }

  /** Adds an operator that takes one image and no numbers. */
  public int apply(Operator operator, int image) {
    return add(new Node.Apply(operator, List.of(image), List.of()));
  }

  /** Returns the output's position. */
  public int output(int node, Reader reader) {
    return intern(outputs, new Pipeline.Output(in(reader.takes(), node), reader, true));
  }

  /** An output that only tells whether {@link #output} would fail, and brings back no pixels. */
  public int status(int node, Reader reader) {
    return intern(outputs, new Pipeline.Output(in(reader.takes(), node), reader, false));
  }

  public Pipeline build() {
    return new Pipeline(List.copyOf(nodes), List.copyOf(outputs));
  }

  private int in(Form form, int node) {
    boolean isMask =
        nodes.get(Pipeline.source(nodes, node)) instanceof Node.Apply apply
            && apply.operator().givesMask();
    return switch (form) {
      case EITHER -> node;
      case MASK -> isMask ? node : apply(new Pack(), node);
      case PIXELS -> isMask ? apply(new Unpack(), node) : node;
    };
  }

  private static <T> int intern(List<T> list, T element) {
    if (!list.contains(element)) {
      list.add(element);
    }
    return list.indexOf(element);
  }
}
