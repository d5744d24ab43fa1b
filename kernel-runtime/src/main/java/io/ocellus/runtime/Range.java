package io.ocellus.runtime;

import java.util.Arrays;
import java.util.List;

/** Work-item counts or offsets in one to three dimensions. */
public record Range(List<Long> sizes) {
  public Range {
    sizes = List.copyOf(sizes);
    if (sizes.isEmpty() || sizes.size() > 3 || sizes.stream().anyMatch(size -> size < 0)) {
      throw new IllegalArgumentException(
          "a range has 1 to 3 sizes, none negative, but got " + sizes);
    }
  }

  public static Range of(long... sizes) {
    return new Range(Arrays.stream(sizes).boxed().toList());
  }

  int dimensions() {
    return sizes.size();
  }

  long[] toArray() {
    return sizes.stream().mapToLong(Long::longValue).toArray();
  }
}
