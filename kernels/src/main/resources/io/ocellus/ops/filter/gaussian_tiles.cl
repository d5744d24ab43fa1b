// The weights are symmetric, and add up to 256.
HELPER void slide_down(const uint* words, global const uint* weights, local ushort* out) {
#pragma unroll
  for (int y = 0; y < LINES; y++) {
    uint2 sums = 0;
#pragma unroll
    for (int k = 0; k < HEIGHT; k++) sums += weights[min(k, HEIGHT - 1 - k)] * pairs_of(words[y + k]);
    store_pairs(sums, out + y * SPAN);
  }
}

HELPER void slide_across(const uint* values, global const uint* weights, uint* out) {
#pragma unroll
  for (int x = 0; x < RUN; x++) {
    out[x] = 1 << 15;
#pragma unroll
    for (int k = 0; k < WIDTH; k++) out[x] += weights[min(k, WIDTH - 1 - k)] * values[x + k];
  }
}

HELPER uchar finish(uint sum, int sample, int samples) { return sum >> 16; }
