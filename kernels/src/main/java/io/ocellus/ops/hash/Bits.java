package io.ocellus.ops.hash;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** Packs a hash so that its first bit is the highest of the first byte. */
final class Bits {
  private Bits() {}

  static byte[] of(int count, IntPredicate isSet) {
    byte[] bytes = new byte[count / Byte.SIZE];
    for (int i = 0; i < count; i++) {
      bytes[i / Byte.SIZE] |= (byte) (isSet.test(i) ? 0x80 >> i % Byte.SIZE : 0);
    }
    return bytes;
  }

  static byte[] aboveMedian(long[] terms) {
    long[] sorted = terms.clone();
    Arrays.sort(sorted);
    long median = sorted[terms.length / 2 - 1];
    return of(terms.length, i -> terms[i] > median);
  }
}
