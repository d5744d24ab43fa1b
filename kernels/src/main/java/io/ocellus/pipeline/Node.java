package io.ocellus.pipeline;

import io.ocellus.codec.DecodeMode;
import java.io.Serializable;
import java.util.List;

/** One image of a pipeline. It refers to earlier nodes and to a row's inputs by position. */
public sealed interface Node extends Serializable {
  /** The file in an input, which is a {@code byte[]}. */
  record Decode(int input, DecodeMode mode) implements Node {}

  /** An input that is an {@code Image}. */
  record Pixels(int input) implements Node {}

  /** An operator over nodes, and over inputs that are {@code Double}s. */
  record Apply(Operator operator, List<Integer> images, List<Integer> numbers) implements Node {}

  /** An operator over all the images of an input that is an {@code Image[]}. */
  record ApplyToAll(Operator operator, int input) implements Node {}

  /** Another node's image, or null where that one fails. */
  record Recover(int node) implements Node {}
}
