package io.ocellus.spark.sql;

import io.ocellus.pipeline.Reader;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What a chain of image functions stands for in a pipeline that is being built. */
sealed interface Term {
  /**
   * A node's image.
   *
   * @param origin the input that names it
   */
  record Picture(int node, int origin) implements Term {}

  /** An array or a struct of images, whose elements add their nodes only when asked for. */
  record Pictures(int count, IntFunction<Picture> element) implements Term {
    List<Picture> all() {
      return IntStream.range(0, count).mapToObj(element).toList();
    }
  }

  /** A value that is read from an image. */
  record Reading(Picture picture, Reader reader) implements Term {}
}
