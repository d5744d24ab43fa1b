// A separable filter whose taps come from tables of (position, weight). Position -1 is outside.
// OpenCV rounds each product before it adds it.
#pragma OPENCL FP_CONTRACT OFF

#define SHIFT 0
#define DIVIDE 1
#define SCALE 2
#define LINEAR 3
#define PILLOW 4
#define LONG 5
#define FLOAT 6
#define CUBIC 7
#define IS_SHIFTED (ARITHMETIC == SHIFT ? true : ARITHMETIC == PILLOW)
#define IS_CUBIC_OF_BYTES (ARITHMETIC == CUBIC ? sizeof(IN) == 1 : false)

#define RUN 4
#define FOUR(type) FOUR_OF(type)
#define FOUR_OF(type) type##4

typedef struct {
  Plane source, target;
  uint sums, across, down;
  int across_count, down_count, channels, first, second, outside;
} Separable;

#if ARITHMETIC >= FLOAT
#define SUM float
// A tap of no weight must not bring in a NaN.
#define WEIGHED(tap, value) ((tap).y == 0 ? 0.0f : as_float((tap).y) * (value))
#elif ARITHMETIC == LONG
#define SUM uint
#define WEIGHED(tap, value) ((uint)(tap).y * (value))
#else
#define SUM int
#define WEIGHED(tap, value) ((tap).y * (value))
#endif

// Pillow rounds to bytes between the passes.
#if ARITHMETIC == PILLOW
#define KEPT uchar
#else
#define KEPT SUM
#endif

// An item takes LANES channels of a pixel, which share their taps.
// Line 0 of the sums is that of a line outside, and line y + 1 that of line y.
KERNEL(filter_across) {
  FIND_ROW(Separable);
  const int channels = LANES > 1 ? LANES : row.channels;
  const int samples = row.target.width * channels;
  FOR_EACH_SAMPLE(samples / LANES, row.source.height + 1, i, y) {
    const int x = LANES > 1 ? i : i / channels;
    global const int2* taps = AT(int2, row.across) + x * row.across_count;
    global const IN* line = LINE(IN, row.source, max(y - 1, 0)) + (LANES > 1 ? 0 : i - x * channels);
    SUM sums[LANES] = {0};
    for (int k = 0; k < row.across_count; k++) {
      const int2 tap = taps[k];
#pragma unroll
      for (int c = 0; c < LANES; c++) sums[c] += WEIGHED(tap, y == 0 || tap.x < 0 ? row.outside : line[tap.x * channels + c]);
    }
#pragma unroll
    for (int c = 0; c < LANES; c++) {
#if ARITHMETIC == PILLOW
      sums[c] = clamp((sums[c] + row.first) >> row.second, 0, 255);
#endif
      AT(KEPT, row.sums)[y * samples + i * LANES + c] = sums[c];
    }
  }
}

HELPER OUT rounded(const Separable* row, SUM sum, long wide, bool is_in_vector) {
#if ARITHMETIC >= FLOAT
  const bool is_exact = IS_CUBIC_OF_BYTES ? !is_in_vector : false;
  return NEAREST(OUT, is_exact ? (float)((wide + (1 << 21)) >> 22) : sum);
#else
  const int result = IS_SHIFTED                         ? ((int)sum + row->first) >> row->second
                     : ARITHMETIC == LONG               ? (int)((wide + (1L << 31)) >> 32)
                     : ARITHMETIC == LINEAR             ? ((int)sum + 2) >> 2
                     : ARITHMETIC == SCALE              ? convert_int_rte(sum * as_float(row->first))
                     : row->second != 0 && is_in_vector ? convert_int_rte(sum * as_float(row->second))
                                                        : ((int)sum + row->first / 2) / row->first;
  return SATURATE(OUT, result);
#endif
}

// An item takes RUN samples of a line. Those past its end repeat the last, into the line's padding.
KERNEL(filter_down) {
  FIND_ROW(Separable);
  const int samples = row.target.width * row.channels;
  FOR_EACH_SAMPLE(parts(samples, RUN), row.target.height, run, y) {
    const int i = run * RUN;
    const bool is_in_vector = i < (samples & ~7);
    SUM sums[RUN] = {0};
    long wide[RUN] = {0};
    for (int k = 0; k < row.down_count; k++) {
      const int2 tap = AT(int2, row.down)[y * row.down_count + (ARITHMETIC == CUBIC && is_in_vector ? row.down_count - 1 - k : k)];
#pragma unroll
      for (int j = 0; j < RUN; j++) {
        const SUM value = AT(KEPT, row.sums)[(tap.x + 1) * samples + min(i + j, samples - 1)];
        sums[j] += ARITHMETIC == LINEAR ? (tap.y * ((int)value >> 4)) >> 16 : WEIGHED(tap, value);
        if (ARITHMETIC == LONG) wide[j] += (long)tap.y * (long)value;
        if (IS_CUBIC_OF_BYTES) wide[j] += (long)(as_float(tap.y) * 0x1p22f) * (long)value;
      }
    }
    OUT results[RUN];
#pragma unroll
    for (int j = 0; j < RUN; j++) results[j] = rounded(&row, sums[j], wide[j], is_in_vector);
    LINE(FOUR(OUT), row.target, y)[run] = (FOUR(OUT))(results[0], results[1], results[2], results[3]);
  }
}
