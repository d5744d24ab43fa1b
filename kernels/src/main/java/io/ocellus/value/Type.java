package io.ocellus.value;

import java.util.List;

/** What an edge of a graph carries, or a function gives. */
public sealed interface Type {
  /** An image on the host or the device. */
  enum Pixels implements Type {
    IMAGE,
    /** One bit a pixel. Users see it as an image of 0 and 255. */
    MASK
  }

  /** A boxed number or a {@code String}. */
  enum Scalar implements Type {
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    TEXT
  }

  /** Values that no operator looks into. */
  enum Opaque implements Type {
    /** A {@code byte[]}. */
    BYTES,
    /** A {@code Map<String, String>}. */
    TEXTS,
    /** Whatever the graph's caller puts in, or computes on the way. */
    CALLERS
  }

  /**
   * An array, of primitives if the elements are whole numbers, and {@code Floats} if they are
   * floats.
   */
  record ListOf(Type element) implements Type {}

  /** A {@link Composite}. */
  record Struct(List<Field> fields) implements Type {
    public Struct(Field... fields) {
      this(List.of(fields));
    }
  }

  /** One part of a struct. */
  record Field(String name, Type type) {}

  Type IMAGE = Pixels.IMAGE;
  Type MASK = Pixels.MASK;
  Type BYTES = Opaque.BYTES;
}
