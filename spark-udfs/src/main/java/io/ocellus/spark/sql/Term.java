package io.ocellus.spark.sql;

import io.ocellus.pipeline.Reader;
import java.util.function.IntFunction;

/** What a chain of image functions stands for in a pipeline that is being built. */
sealed interface Term {
  /**
   * A node's image.
   *
   * @param origin the input that names it
   */
  record Picture(int node, int origin) implements Term {}

  /** An array, whose elements add their nodes only when asked for. */
  record Pictures(int count, IntFunction<Picture> element) implements Term {}

  /** A value that is read from an image. */
  record Reading(Picture picture, Reader reader) implements Term {}
}
