// Van Herk's method: neighbouring windows share a cut, and each joins what lies left of it to what lies right.
#define SLIDE(size, count, values, out)                                                                   \
  _Pragma("unroll") for (int first = 0; first < (count); first += (size)) {                               \
    const int cut = first + (size) < (count) ? first + (size) : (count);                                  \
    out[cut - 1] = values[cut - 1];                                                                       \
    _Pragma("unroll") for (int k = 2; k <= (count); k++) {                                                \
      if (cut - k >= first) out[cut - k] = EXTREME(values[cut - k], out[cut - k + 1]);                    \
    }                                                                                                     \
    uint right = 0;                                                                                       \
    _Pragma("unroll") for (int k = 0; k < (size) - 1; k++) {                                              \
      right = k == 0 ? values[cut] : EXTREME(right, values[cut + k]);                                     \
      if (cut + k - (size) + 1 >= first) out[cut + k - (size) + 1] = EXTREME(out[cut + k - (size) + 1], right); \
    }                                                                                                     \
  }

HELPER void slide_down(const uint* words, global const uint* weights, local uchar* out) {
  uint results[LINES] = {0};
#pragma unroll
  for (int byte = 0; byte < 4; byte++) {
    // The highest byte decides a comparison, so those below it may stay.
    uint values[LINES + HEIGHT - 1], extremes[LINES];
#pragma unroll
    for (int j = 0; j < LINES + HEIGHT - 1; j++) values[j] = words[j] << (24 - 8 * byte);
    SLIDE(HEIGHT, LINES, values, extremes)
#pragma unroll
    for (int y = 0; y < LINES; y++) results[y] = results[y] >> 8 | (extremes[y] & 0xff000000);
  }
#pragma unroll
  for (int y = 0; y < LINES; y++) *(local uint*)(out + y * SPAN) = results[y];
}

HELPER void slide_across(const uint* values, global const uint* weights, uint* out) { SLIDE(WIDTH, RUN, values, out) }

HELPER uchar finish(uint extreme, int sample, int samples) { return extreme >> 24; }
