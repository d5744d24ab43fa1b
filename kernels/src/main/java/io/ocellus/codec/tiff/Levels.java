package io.ocellus.codec.tiff;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The smaller copies of its picture that a pyramidal TIFF holds. */
final class Levels {
  private static final int REDUCED = 1;
  private static final int MASK = 4;

  /** A slide keeps a few other pictures among its levels, but a stack of pages is no pyramid. */
  private static final int MOST_LOOKED_AT = 128;

  private Levels() {}

  /** From the largest on. They lie below the first directory, as in OME-TIFF, or else after it. */
  static List<Directory> of(Directory first) {
    boolean areBelow = first.has(Tag.SUB_DIRECTORIES);
    List<Long> starts =
        areBelow
            ? IntStream.range(0, Math.min(first.count(Tag.SUB_DIRECTORIES), MOST_LOOKED_AT))
                .mapToObj(i -> first.at(Tag.SUB_DIRECTORIES, i))
                .toList()
            : first.chain(MOST_LOOKED_AT);
    List<Directory> levels = new ArrayList<>(List.of(first));
    for (long start : starts) {
      Directory other = first.at(start);
      int type = other.get(Tag.SUBFILE_TYPE, 0);
      boolean isLikeFirst =
          first.has(Tag.TILE_WIDTH) ? other.has(Tag.TILE_WIDTH) : (type & REDUCED) != 0;
      if ((areBelow || isLikeFirst)
          && (type & MASK) == 0
          && other.get(Tag.WIDTH, 0) < levels.get(levels.size() - 1).get(Tag.WIDTH, 0)) {
        levels.add(other);
      }
    }
    return levels;
  }
}
