package io.ocellus.function;

import io.ocellus.graph.ValueOperator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntFunction;

/**
 * What an expression stands for in a graph that is being built. An <i>origin</i> is the node that
 * gives an image's name.
 */
public sealed interface Symbol {
  /** An argument that must be a constant, as {@link Parameter#accepts} has it. */
  record Constant(Object value) implements Symbol {}

  /** A node's value on the host. */
  record Value(int node) implements Symbol {}

  /** A node's image. */
  record Picture(int node, int origin) implements Symbol {}

  /** A file's bytes, or an {@code Image[]}, on the host. */
  record Stored(int node, int origin) implements Symbol {}

  /** What a host function makes of a file, in the form that operators give values. */
  record Computed(int node, int origin) implements Symbol {}

  /**
   * What an operator on the host makes of an image.
   *
   * @param number the node of a row's number for {@link ValueOperator#with}, if it takes one
   */
  record Reading(ValueOperator operator, Picture picture, OptionalInt number) implements Symbol {
    public Reading(ValueOperator operator, Picture picture) {
      this(operator, picture, OptionalInt.empty());
    }
  }

  /** A struct's fields, or the elements of an array whose length is a constant. */
  record Tuple(List<? extends Symbol> items) implements Symbol {}

  /**
   * An array with an item for each element of a node's list.
   *
   * @param item from the node that gives an element
   */
  record Sequence(int list, int origin, IntFunction<Symbol> item) implements Symbol {}
}
