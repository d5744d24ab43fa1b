// Running sums, so a window's size costs only the first sum of each run.
#pragma OPENCL FP_CONTRACT OFF

HELPER void slide_down(const uint* words, global const uint* weights, local ushort* out) {
  uint2 sums = 0;
#pragma unroll
  for (int k = 0; k < HEIGHT - 1; k++) sums += pairs_of(words[k]);
#pragma unroll
  for (int y = 0; y < LINES; y++) {
    sums += pairs_of(words[y + HEIGHT - 1]);
    store_pairs(sums, out + y * SPAN);
    sums -= pairs_of(words[y]);
  }
}

// A sum below 2^23 that is added to the bits of this float adds to its value, which spares a slow conversion.
#define WHOLE 0x1p23f

HELPER void slide_across(const uint* values, global const uint* weights, uint* out) {
  uint sum = as_uint(WHOLE);
#pragma unroll
  for (int k = 0; k < WIDTH - 1; k++) sum += values[k];
#pragma unroll
  for (int x = 0; x < RUN; x++) {
    sum += values[x + WIDTH - 1];
    out[x] = sum;
    sum -= values[x];
  }
}

// As Filter.Arithmetic.DIVIDE.
HELPER uchar finish(uint sum, int sample, int samples) {
  const uint mean = as_uint((as_float(sum) - WHOLE) * as_float(SHARE) + WHOLE);
  const uint exact = (sum - as_uint(WHOLE) + WIDTH * HEIGHT / 2) / (WIDTH * HEIGHT);
  return IS_SHARE_EXACT ? mean : sample < (samples & ~7) ? mean : exact;
}
