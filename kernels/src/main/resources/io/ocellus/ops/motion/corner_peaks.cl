// A work-group lists the peaks of one tile, in any order. An item slides down a block of 4 by STRIP
// pixels. All sums are whole numbers below 2^24, so floats hold them exactly.
#define STRIP 8
#define QUADS (TILE_WIDTH / 4 + 1)
#define DOWN (TILE_HEIGHT + 2)

typedef struct {
  Plane gray;
  uint slots, lengths;
} Peaks;

HELPER uint four_pixels(global uchar* arena, Plane gray, int x, int y) {
  global const uchar* line = LINE(uchar, gray, within(REFLECT101, y, gray.height));
  if (x >= 0 && x + 4 <= gray.width) return *(global const uint*)(line + x);
  uint word = 0;
#pragma unroll
  for (int k = 0; k < 4; k++) word |= line[within(REFLECT101, x + k, gray.width)] << 8 * k;
  return word;
}

HELPER float strength(float3 sums) {
  const float xx = sums.x, xy = sums.y, yy = sums.z, half_difference = (xx - yy) * 0.5f;
  return IS_HARRIS ? xx * yy - xy * xy - as_float(HARRIS_K) * (xx + yy) * (xx + yy)
                   : (xx + yy) * 0.5f - root(half_difference * half_difference + xy * xy);
}

// Beyond an edge OpenCV mirrors the products. Mirrored pixels give the same, but for the sign of x by y.
HELPER float3 sum_of_three(float3 before, float3 own, float3 after, int at, int length) {
  return fma(before, (float3)(1, at == 0 ? -1 : 1, 1), fma(after, (float3)(1, at == length - 1 ? -1 : 1, 1), own));
}

// The block starts at (x, y), and its pixels two further up and to the left.
HELPER void measure_block(local const uint* pixels, const Peaks* row, int x, int y, local float4* strengths) {
  float levels[STRIP + 4][8];
  float3 lines[STRIP + 2][4];
#pragma unroll
  for (int j = 0; j < STRIP + 4; j++) {
    // The 2^23 that spares a conversion drops out of every difference.
#pragma unroll
    for (int k = 0; k < 8; k++) levels[j][k] = as_float(0x4b000000 | byte_of(pixels[j * (QUADS + 1) + k / 4], k % 4));
    if (j < 2) continue;
    const float *above = levels[j - 2], *middle = levels[j - 1], *below = levels[j];
    float3 products[6];
#pragma unroll
    for (int k = 0; k < 6; k++) {
      const float across = fma(2, middle[k + 2] - middle[k], (above[k + 2] - above[k]) + (below[k + 2] - below[k]));
      const float down = fma(2, below[k + 1] - above[k + 1], (below[k] - above[k]) + (below[k + 2] - above[k + 2]));
      products[k] = (float3)(across * across, across * down, down * down);
    }
#pragma unroll
    for (int k = 0; k < 4; k++) lines[j - 2][k] = sum_of_three(products[k], products[k + 1], products[k + 2], x + k, row->gray.width);
    if (j < 4) continue;
    float own[4];
#pragma unroll
    for (int k = 0; k < 4; k++) {
      const float value = strength(sum_of_three(lines[j - 4][k], lines[j - 3][k], lines[j - 2][k], y + j - 4, row->gray.height));
      own[k] = (uint)(x + k) < row->gray.width && (uint)(y + j - 4) < row->gray.height ? value : 0;
    }
    strengths[(j - 4) * QUADS] = (float4)(own[0], own[1], own[2], own[3]);
  }
}

// A bit for each peak of the block that starts a line down and two pixels in.
HELPER uint peaks_of_block(local const float4* strengths, int lines) {
  float4 own[STRIP + 2], across[STRIP + 2];
  uint bits = 0;
#pragma unroll
  for (int j = 0; j < STRIP + 2; j++) {
    const float8 line = (float8)(strengths[min(j, lines + 1) * QUADS], strengths[min(j, lines + 1) * QUADS + 1]);
    own[j] = line.s2345;
    across[j] = fmax(fmax(line.s1234, line.s3456), own[j]);
    if (j < 2) continue;
    const int4 peaks = (own[j - 1] > 0) & (own[j - 1] >= fmax(fmax(across[j - 2], across[j - 1]), across[j])) & (int4)(1, 2, 4, 8);
    bits |= (uint)(peaks.x | peaks.y | peaks.z | peaks.w) << 4 * (j - 2);
  }
  return bits & (0xffffffffu >> 4 * (STRIP - lines));
}

HELPER uint lowest_bit(uint bits) { return popcount(~bits & (bits - 1)); }

KERNEL(corner_peaks) {
  local uint pixels[(QUADS + 1) * (DOWN + 4)];
  local float4 strengths[QUADS * DOWN];
  local uint count;
  FIND_ROW(Peaks);
  const uint tiles = parts(row.gray.width, TILE_WIDTH);
  const int top = group / tiles * TILE_HEIGHT, left = (group - group / tiles * tiles) * TILE_WIDTH;
  global uint2* slot = AT(uint2, row.slots + group * SLOT_BYTES);
  // An empty payload would mean that it did not fit, so the first tile starts with a peak of 0.
  if (ITEM == 0) {
    count = group == 0;
    slot[0] = 0;
  }
  FOR_EACH(i, (QUADS + 1) * (DOWN + 4)) pixels[i] = four_pixels(arena, row.gray, left + i % (QUADS + 1) * 4 - 4, top + i / (QUADS + 1) - 3);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#pragma unroll 1
  FOR_EACH(i, QUADS * DOWN / STRIP) {
    const int quad = i % QUADS, y = i / QUADS * STRIP;
    measure_block(pixels + y * (QUADS + 1) + quad, &row, left + 4 * quad - 2, top + y - 1, strengths + y * QUADS + quad);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
  FOR_EACH(i, QUADS * DOWN / STRIP) {
    const int quad = i % QUADS, y = i / QUADS * STRIP;
    local const float4* block = strengths + y * QUADS + quad;
    uint bits = quad < QUADS - 1 ? peaks_of_block(block, min(STRIP, TILE_HEIGHT - y)) : 0;
    for (uint at = atomic_add(&count, popcount(bits)); bits != 0; bits &= bits - 1) {
      const uint bit = lowest_bit(bits);
      const float own = ((local const float*)(block + (bit / 4 + 1) * QUADS))[bit % 4 + 2];
      slot[at++] = (uint2)((top + y + bit / 4) * row.gray.width + left + 4 * quad + bit % 4, as_uint(own));
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ITEM == 0) AT(uint, row.lengths)[group] = count * sizeof(uint2);
}
