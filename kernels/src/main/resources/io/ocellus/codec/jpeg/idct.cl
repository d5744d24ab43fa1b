// libjpeg's "islow" inverse DCT. An item takes one block from coefficients to samples.

// No encoder gives values this large. Beyond them libjpeg-turbo's C and SIMD code overflow, each
// in its own way, so the host decides.
#define LARGEST_INPUT 16383
#define LARGEST_OUTPUT 511

typedef struct {
  Plane samples;
  uint coefficients;  // of the component's first block in the first MCU
  uint steps, doubt;
  uint across, down;  // the component's blocks in an MCU
  uint mcus_across, blocks_per_mcu;
} Component;

// One pass over eight values that lie `stride` apart. It wraps on the inputs that are doubted.
HELPER void transform(int* v, int stride, int shift) {
  const uint a = v[0], b = v[2 * stride], c = v[4 * stride], d = v[6 * stride];
  const uint p = v[stride], q = v[3 * stride], r = v[5 * stride], s = v[7 * stride];
  const uint sum = (a + c) * 8192 + (1 << (shift - 1)), difference = (a - c) * 8192 + (1 << (shift - 1));
  const uint outer = 10703 * b + 4433 * d, inner = 4433 * b - 10704 * d;
  const uint even[] = {sum + outer, difference + inner, difference - inner, sum - outer};
  const uint odd[] = {11363 * p + 9633 * q + 6437 * r + 2260 * s,
                      9633 * p - 2259 * q - 11362 * r - 6436 * s,
                      6437 * p - 11362 * q + 2261 * r + 9633 * s,
                      2260 * p - 6436 * q + 9633 * r - 11363 * s};
#pragma unroll
  for (int k = 0; k < 4; k++) {
    v[k * stride] = (int)(even[k] + odd[k]) >> shift;
    v[(7 - k) * stride] = (int)(even[k] - odd[k]) >> shift;
  }
}

// Above a limit of the form 2^n - 1 exactly if some value's magnitude is.
HELPER uint magnitudes(const int v[64]) {
  uint bits = 0;
#pragma unroll
  for (int i = 0; i < 64; i++) bits |= abs(v[i]);
  return bits;
}

HELPER void dequantise(global const short8* coefficients, global const ushort8* steps, int v[64]) {
  const uchar place[] = {0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,
                         12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6,  7,  14, 21, 28,
                         35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
                         58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};
#pragma unroll
  for (int i = 0; i < 8; i++) {
    const int8 e = convert_int8(coefficients[i]) * convert_int8(steps[i]);
    const int eight[] = {e.s0, e.s1, e.s2, e.s3, e.s4, e.s5, e.s6, e.s7};
#pragma unroll
    for (int k = 0; k < 8; k++) v[place[8 * i + k]] = eight[k];
  }
}

HELPER uint four_samples(const int* v) {
  return as_uint(convert_uchar4_sat((int4)(v[0], v[1], v[2], v[3]) + 128));
}

KERNEL(jpeg_idct) {
  FIND_ROW(Component);
  const uint blocks_across = parts(row.samples.width, 8);
  FOR_EACH(i, BLOCKS_PER_GROUP) {
    const uint number = group * BLOCKS_PER_GROUP + i, x = number % blocks_across, y = number / blocks_across;
    if (8 * y >= row.samples.height) return;
    const uint mcu = y / row.down * row.mcus_across + x / row.across;
    const uint block = mcu * row.blocks_per_mcu + y % row.down * row.across + x % row.across;

    int v[64];
    dequantise(AT(short8, row.coefficients) + 8 * block, AT(ushort8, row.steps), v);
    uint inputs = magnitudes(v);
#pragma unroll
    for (int k = 0; k < 8; k++) transform(v + k, 8, 11);
    inputs |= magnitudes(v);
#pragma unroll
    for (int k = 0; k < 8; k++) transform(v + 8 * k, 1, 18);
    if (inputs > LARGEST_INPUT || magnitudes(v) > LARGEST_OUTPUT) atomic_or(AT(uint, row.doubt), 1);
#pragma unroll
    for (int k = 0; k < 8; k++) {
      if (8 * y + k < row.samples.height) {
        LINE(uint2, row.samples, 8 * y + k)[x] = (uint2)(four_samples(v + 8 * k), four_samples(v + 8 * k + 4));
      }
    }
  }
}
