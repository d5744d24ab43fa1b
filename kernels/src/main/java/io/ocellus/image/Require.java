package io.ocellus.image;

import java.util.Arrays;
import java.util.List;

/** Checks on a function's input that fail with its name, what it got and what it needs. */
public final class Require {
  private Require() {}

  public static void depth(String function, Shape shape, Depth... allowed) {
    Depth depth = shape.depth() == Depth.BIT ? Depth.U8 : shape.depth();
    if (!Arrays.asList(allowed).contains(depth)) {
      String words = choices(Arrays.stream(allowed).map(Depth::word).toList());
      throw new ImageException(
          "%s needs a depth of %s, but the image is %s".formatted(function, words, depth.word()));
    }
  }

  public static void channels(String function, Shape shape, int... allowed) {
    for (int count : allowed) {
      if (count == shape.channels()) {
        return;
      }
    }
    throw new ImageException(
        "%s needs a channel count of %s, but the image has %d"
            .formatted(
                function, choices(Arrays.stream(allowed).boxed().toList()), shape.channels()));
  }

  /** Writes a list as "a, b or c". */
  public static String choices(List<?> values) {
    List<String> words = values.stream().map(String::valueOf).toList();
    int last = words.size() - 1;
    return last == 0
        ? words.get(0)
        : String.join(", ", words.subList(0, last)) + " or " + words.get(last);
  }
}
