// A separable filter whose taps come from tables of (position, weight). Position -1 is outside.

// OpenCV rounds each product before it adds it.
#pragma OPENCL FP_CONTRACT OFF

#define SHIFT 0
#define DIVIDE 1
#define SCALE 2
#define LINEAR 3
#define FLOAT 4

#if ARITHMETIC == FLOAT
#define SUM float
#define WEIGHT as_float
#else
#define SUM int
#define WEIGHT
#endif

typedef struct {
  Plane source, target;
  uint sums, across, down;
  int across_count, down_count, channels, first, second, outside;
} Separable;

// Line 0 of the sums is that of a line outside, and line y + 1 that of line y.
KERNEL(filter_across) {
  FIND_ROW(Separable);
  const int samples = row.target.width * row.channels;
  FOR_EACH_SAMPLE(samples, row.source.height + 1, i, y) {
    global const int2* taps = AT(int2, row.across) + i / row.channels * row.across_count;
    global const IN* line = LINE(IN, row.source, max(y - 1, 0)) + i % row.channels;
    SUM sum = 0;
    for (int k = 0; k < row.across_count; k++) {
      const int2 tap = taps[k];
      sum += WEIGHT(tap.y) * (y == 0 || tap.x < 0 ? row.outside : line[tap.x * row.channels]);
    }
    AT(SUM, row.sums)[y * samples + i] = sum;
  }
}

KERNEL(filter_down) {
  FIND_ROW(Separable);
  const int samples = row.target.width * row.channels;
  FOR_EACH_SAMPLE(samples, row.target.height, i, y) {
    SUM sum = 0;
    for (int k = 0; k < row.down_count; k++) {
      const int2 tap = AT(int2, row.down)[y * row.down_count + k];
      const SUM value = AT(SUM, row.sums)[(tap.x + 1) * samples + i];
      sum += ARITHMETIC == LINEAR ? (tap.y * ((int)value >> 4)) >> 16 : WEIGHT(tap.y) * value;
    }
    const int result = ARITHMETIC == SHIFT    ? ((int)sum + row.first) >> row.second
                       : ARITHMETIC == DIVIDE ? ((int)sum + row.first / 2) / row.first
                       : ARITHMETIC == SCALE  ? convert_int_rte(sum * as_float(row.first))
                       : ARITHMETIC == LINEAR ? ((int)sum + 2) >> 2
                                              : convert_int_rte((float)sum);
    LINE(OUT, row.target, y)[i] = SATURATE(OUT, result);
  }
}
