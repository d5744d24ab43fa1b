package io.ocellus.ops.hash;

/**
 * PDQ's blur along one axis, at the places that it samples. The blur is a box mean taken twice,
 * whose window shrinks at the ends.
 *
 * @param table for each place, the first pixel, the number of pixels, and room for their weights
 */
record Tents(int[] table, int stride) {
  /** The weights of a place add up to exactly one, so that a flat picture stays flat. */
  static final int WEIGHT_BITS = 24;

  static final int HEADER = 2;

  /** With no pixels at any place. */
  static final Tents EMPTY = new Tents(new int[PdqGrid.SIDE * HEADER], HEADER);

  static Tents along(int length) {
    int window = (length + 2 * PdqGrid.SIDE - 1) / (2 * PdqGrid.SIDE);
    int before = (window - 1) / 2;
    int after = window - before;
    int stride = HEADER + 2 * window - 1;
    int[] table = new int[PdqGrid.SIDE * stride];
    for (int place = 0; place < PdqGrid.SIDE; place++) {
      int middle = (int) ((place + 0.5) * length / PdqGrid.SIDE);
      int from = Math.max(middle - before, 0);
      int to = Math.min(middle + after, length);
      int first = Math.max(from - before, 0);
      int count = Math.min(to - 1 + after, length) - first;
      // Each inner box raises the weight where it starts, and lowers it where it ends.
      double[] changes = new double[count + 1];
      for (int box = from; box < to; box++) {
        int start = Math.max(box - before, 0);
        int end = Math.min(box + after, length);
        double share = 1.0 / (to - from) / (end - start);
        changes[start - first] += share;
        changes[end - first] -= share;
      }
      table[place * stride] = first;
      table[place * stride + 1] = count;
      round(changes, table, place * stride + HEADER);
    }
    return new Tents(table, stride);
  }

  /** The weighted sum at a place, of the values that lie a step apart from an offset on. */
  long sum(int place, int[] values, int offset, int step) {
    int entry = place * stride;
    long sum = 0;
    for (int i = 0, at = offset + table[entry] * step; i < table[entry + 1]; i++, at += step) {
      sum += (long) table[entry + HEADER + i] * values[at];
    }
    return sum;
  }

  /** Rounds the running total and not each weight, so that the errors do not add up. */
  private static void round(double[] changes, int[] table, int offset) {
    double weight = 0;
    double total = 0;
    int given = 0;
    for (int i = 0; i < changes.length - 1; i++) {
      weight += changes[i];
      total += weight;
      table[offset + i] = (int) Math.round(Math.scalb(total, WEIGHT_BITS)) - given;
      given += table[offset + i];
    }
  }
}
