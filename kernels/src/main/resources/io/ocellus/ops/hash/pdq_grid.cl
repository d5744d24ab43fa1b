typedef struct {
  Plane source, target;
  uint tents;  // for each place: its first pixel, their number, and their weights
  int tent_stride;
} Pass;

// In thousandths of a level.
HELPER uint luma(global const uchar* pixel) {
#if CHANNELS == 1
  return 1000 * pixel[0];
#else
  return 114 * pixel[0] + 587 * pixel[1] + 299 * pixel[2];
#endif
}

KERNEL(pdq_across) {
  FIND_ROW(Pass);
  FOR_EACH_SAMPLE(SIDE, row.target.height, x, y) {
    global const uint* tent = AT(uint, row.tents) + x * row.tent_stride;
    global const uchar* first = LINE(uchar, row.source, y) + tent[0] * CHANNELS;
    ulong sum = 0;
    for (uint i = 0; i < tent[1]; i++) {
      sum += (ulong)tent[HEADER + i] * luma(first + i * CHANNELS);
    }
    LINE(uint, row.target, y)[x] = sum >> (WEIGHT_BITS - FRACTION_BITS);
  }
}

KERNEL(pdq_down) {
  FIND_ROW(Pass);
  FOR_EACH_SAMPLE(SIDE, SIDE, x, y) {
    global const uint* tent = AT(uint, row.tents) + y * row.tent_stride;
    ulong sum = 0;
    for (uint i = 0; i < tent[1]; i++) {
      sum += (ulong)tent[HEADER + i] * LINE(uint, row.source, tent[0] + i)[x];
    }
    LINE(uint, row.target, y)[x] = sum >> WEIGHT_BITS;
  }
}
