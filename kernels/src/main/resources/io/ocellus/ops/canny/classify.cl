// Canny's gradient and non-maximum suppression over one tile. Items work on quads, four pixels
// side by side, and the result is two masks: strong pixels and weak ones.

#define RADIUS (APERTURE / 2)
#define QUADS (TILE_WIDTH / 4 + 2)  // with one on each side
#define SOURCE_LINES (TILE_HEIGHT + 2 + 2 * RADIUS)
#define GRADIENT_LINES (TILE_HEIGHT + 2)
#define WORDS_ACROSS (TILE_WIDTH / 32)

// The direction in which a pixel must be a peak.
#define ALONG_X 0
#define ALONG_Y 1
#define FALLING 2
#define RISING 3

#if APERTURE == 3
#define SMOOTHING {1, 2, 1}
#define DERIVATIVE {-1, 0, 1}
#elif APERTURE == 5
#define SMOOTHING {1, 4, 6, 4, 1}
#define DERIVATIVE {-1, -2, 0, 2, 1}
#else
#define SMOOTHING {1, 6, 15, 20, 15, 6, 1}
#define DERIVATIVE {-1, -4, -5, 0, 5, 4, 1}
#endif

// One channel of the quad at x, with the border replicated.
HELPER uint load_quad(global const uchar* line, int x, int width, int channel) {
  if (CHANNELS == 1 && x >= 0 && x + 4 <= width) return *(global const uint*)(line + x);
  uint quad = 0;
  for (int i = 0; i < 4; i++) quad |= line[clamp(x + i, 0, width - 1) * CHANNELS + channel] << (8 * i);
  return quad;
}

// At aperture 7 OpenCV divides by 16, rounding halves to even.
HELPER int scaled(int sum) { return APERTURE == 7 ? (sum + 7 + ((sum >> 4) & 1)) >> 4 : sum; }

// Sobel for the quad whose window starts in the line of `top`.
HELPER void sobel(local const uint* top, int dx[4], int dy[4]) {
  const int smoothing[] = SMOOTHING, derivative[] = DERIVATIVE;
  int smoothed[4 + 2 * RADIUS] = {0}, derived[4 + 2 * RADIUS] = {0};
#pragma unroll
  for (int y = 0; y < APERTURE; y++) {
    const uint quads[] = {top[y * QUADS - 1], top[y * QUADS], top[y * QUADS + 1]};
#pragma unroll
    for (int x = 0; x < 4 + 2 * RADIUS; x++) {
      const int sample = byte_of(quads[(x + 4 - RADIUS) / 4], (x + 4 - RADIUS) % 4);
      smoothed[x] += smoothing[y] * sample;
      derived[x] += derivative[y] * sample;
    }
  }
#pragma unroll
  for (int i = 0; i < 4; i++) {
    int across = 0, down = 0;
#pragma unroll
    for (int x = 0; x < APERTURE; x++) {
      across += derivative[x] * smoothed[i + x];
      down += smoothing[x] * derived[i + x];
    }
    dx[i] = scaled(across);
    dy[i] = scaled(down);
  }
}

// The magnitude times four, plus the direction. 13573 and 79109 are 2^15 tan 22.5 and tan 67.5.
HELPER int gradient(int dx, int dy) {
  const int x = abs(dx), y = abs(dy);
  const int diagonal = (dx ^ dy) < 0 ? RISING : FALLING;
  const int direction = y << 15 < 13573 * x ? ALONG_X : y << 15 > 79109 * x ? ALONG_Y : diagonal;
  return 4 * (L2 ? x * x + y * y : x + y) + direction;
}

HELPER bool is_peak(local const int* at, int value) {
  const int direction = value & 3;
  const int diagonal = 4 * QUADS + (direction == FALLING ? 1 : -1);
  const int step = direction == ALONG_X ? 1 : direction == ALONG_Y ? 4 * QUADS : diagonal;
  // Along an axis, a tie with the later neighbour still counts.
  const int bottom = value & ~3;
  return bottom > at[-step] && bottom + (direction <= ALONG_Y ? 4 : 0) > at[step];
}

KERNEL(canny_classify) {
  // The outermost quads read one word past each end, for pixels that are never used.
  local uint source[1 + CHANNELS * SOURCE_LINES * QUADS + 1];
  local int4 gradients[GRADIENT_LINES * QUADS];
  local uchar classes[TILE_HEIGHT * TILE_WIDTH / 4] __attribute__((aligned(8)));

  FIND_ROW(Classify);
  const int width = row.source.width, height = row.source.height;
  const uint tiles_across = parts(width, TILE_WIDTH);
  const int left = group % tiles_across * TILE_WIDTH, top = group / tiles_across * TILE_HEIGHT;

  FOR_EACH(i, SOURCE_LINES * QUADS) {
    const int y = clamp(top - 1 - RADIUS + i / QUADS, 0, height - 1);
    for (int c = 0; c < CHANNELS; c++) {
      source[1 + c * SOURCE_LINES * QUADS + i] =
          load_quad(LINE(uchar, row.source, y), left - 4 + i % QUADS * 4, width, c);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_EACH(i, GRADIENT_LINES * QUADS) {
    const int x = left - 4 + i % QUADS * 4, y = top - 1 + i / QUADS;
    int best[4] = {0};
    if (x >= 0 && x < width && y >= 0 && y < height) {
      for (int c = 0; c < CHANNELS; c++) {
        int dx[4], dy[4];
        sobel(source + 1 + c * SOURCE_LINES * QUADS + i, dx, dy);
#pragma unroll
        for (int k = 0; k < 4; k++) {
          const int value = gradient(dx[k], dy[k]);
          if (x + k < width && (c == 0 || (value & ~3) > best[k])) best[k] = value;
        }
      }
    }
    gradients[i] = (int4)(best[0], best[1], best[2], best[3]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // A byte for each quad: its weak pixels in the low half, its strong ones in the high half.
  FOR_EACH(i, TILE_HEIGHT * TILE_WIDTH / 4) {
    local const int4* quad = gradients + (i / (QUADS - 2) + 1) * QUADS + i % (QUADS - 2) + 1;
    const int4 loaded = *quad;
    const int values[] = {loaded.x, loaded.y, loaded.z, loaded.w};
    uint bits = 0;
#pragma unroll
    for (int k = 0; k < 4; k++) {
      if (values[k] >> 2 > row.low && is_peak((local const int*)quad + k, values[k])) {
        bits |= (values[k] >> 2 > row.high ? 16 : 1) << k;
      }
    }
    classes[i] = bits;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOR_EACH(i, TILE_HEIGHT * WORDS_ACROSS) {
    const int y = top + i / WORDS_ACROSS;
    if (y >= height) break;
    uint weak = 0, strong = 0;
#pragma unroll
    for (int k = 0; k < 8; k++) {
      weak |= (classes[8 * i + k] & 15u) << (4 * k);
      strong |= (uint)(classes[8 * i + k] >> 4) << (4 * k);
    }
    store_classes(arena, &row, y * (row.strong.stride / 4) + left / 32 + i % WORDS_ACROSS, weak, strong);
  }
}
