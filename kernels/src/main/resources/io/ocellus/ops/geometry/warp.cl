// A perspective needs doubles to match OpenCV, so a device without them leaves the row to the host.
#pragma OPENCL FP_CONTRACT OFF

typedef struct {
  Plane source, target;
  uint projection, fill, doubt;
  int border;
} Warp;

#define RUN (IN_RUNS ? 4 : 1)

#if !IS_PERSPECTIVE
#define CAN_PROJECT 1
HELPER int2 project(global const uchar* projection, int width, int x, int y) {
  global const uint2* parts = (global const uint2*)projection;
  return as_int2(parts[x] + parts[width + y]) >> (IS_LINEAR ? 5 : 10);
}
#elif defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CAN_PROJECT 1
HELPER double term(global const double* m, double start, double rest, double y) { return m[0] * start + m[1] * y + m[2] + m[0] * rest; }

HELPER int position(double value) { return isnan(value) ? 0 : convert_int_sat_rte(value); }

HELPER int2 project(global const uchar* projection, int width, int x, int y) {
  global const double* m = (global const double*)projection;
  const int block = ((global const int*)(m + 9))[0], rest = block == 64 ? x & 63 : x % block;
  const double depth = term(m + 6, x - rest, rest, y), scale = depth == 0 ? 0 : (IS_LINEAR ? 32 : 1) / depth;
  return (int2)(position(term(m, x - rest, rest, y) * scale), position(term(m + 3, x - rest, rest, y) * scale));
}
#else
#define CAN_PROJECT 0
HELPER int2 project(global const uchar* projection, int width, int x, int y) { return 0; }
#endif

HELPER SAMPLE sample_at(global uchar* arena, const Warp* row, int x, int y, int channel) {
  if ((x | y) >= 0) return LINE(SAMPLE, row->source, y)[x * CHANNELS + channel];
  return AT(SAMPLE, row->fill + 4 * channel)[0];
}

#if IN_RUNS
// Two neighbouring pixels. Loading them byte by byte would take most of the time.
typedef union {
  uint words[2];
  uchar samples[8];
} Pair;

// The pixels to the right that those words may reach into.
#define BEYOND ((CHANNELS == 3 ? 11 : 7) / CHANNELS)

HELPER Pair pair_at(global uchar* arena, uint at) {
  Pair pair;
  global const uint* words = AT(uint, at & ~3u);
  const uint first = words[0], second = words[1], third = CHANNELS == 3 ? words[2] : 0;
  pair.words[0] = upsample(second, first) >> (at % 4 * 8);
  pair.words[1] = upsample(third, second) >> (at % 4 * 8);
return pair;
}

// The usual case, with all the pixels inside. Sums of u8 are exact, so they need no floats.
HELPER void blend_run(global uchar* arena, const Plane* source, const int2* at, uchar* out) {
  Pair upper[RUN], lower[RUN];
#pragma unroll
  for (int k = 0; k < RUN; k++) {
    const uint corner = source->offset + (at[k].y >> 5) * source->stride + (at[k].x >> 5) * CHANNELS;
    upper[k] = pair_at(arena, corner);
    lower[k] = pair_at(arena, corner + source->stride);
  }
#pragma unroll
  for (int k = 0; k < RUN; k++) {
    const int across = at[k].x & 31, down = at[k].y & 31, both = across * down;
#pragma unroll
    for (int c = 0; c < CHANNELS; c++) {
      out[k * CHANNELS + c] =
          ((1024 - 32 * (across + down) + both) * upper[k].samples[c] + (32 * across - both) * upper[k].samples[CHANNELS + c] +
           (32 * down - both) * lower[k].samples[c] + both * lower[k].samples[CHANNELS + c] + 512) >> 10;
    }
  }
}
#endif

HELPER void any_pixel(global uchar* arena, const Warp* row, int2 at, global SAMPLE* out) {
  const int column = clamp(at.x >> (IS_LINEAR ? 5 : 0), -32768, 32767), line = clamp(at.y >> (IS_LINEAR ? 5 : 0), -32768, 32767);
  const int left = within(row->border, column, row->source.width), top = within(row->border, line, row->source.height);
#if IS_LINEAR
  const int right = within(row->border, column + 1, row->source.width), bottom = within(row->border, line + 1, row->source.height);
  const bool is_outside = (left & right) < 0 || (top & bottom) < 0;
  const float across = (at.x & 31) * 0x1p-5f, down = (at.y & 31) * 0x1p-5f;
  for (int c = 0; c < CHANNELS; c++) {
    const float first = sample_at(arena, row, left, top, c);
    const float sum = first * ((1 - across) * (1 - down)) + sample_at(arena, row, right, top, c) * (across * (1 - down)) +
                      sample_at(arena, row, left, bottom, c) * ((1 - across) * down) +
                      sample_at(arena, row, right, bottom, c) * (across * down);
    out[c] = NEAREST(SAMPLE, is_outside ? first : sizeof(SAMPLE) == 1 ? floor(sum + 0.5f) : sum);
  }
#else
  for (int c = 0; c < CHANNELS; c++) out[c] = sample_at(arena, row, left, top, c);
#endif
}

// A work-group fills a square, so that the lines it reads stay in the cache however it is turned.
KERNEL(warp) {
  FIND_ROW(Warp);
  if (group == 0 && ITEM == 0) *AT(uint, row.doubt) = !CAN_PROJECT;
  const uint across = parts(row.target.width, SQUARE);
  const int top = group / across * SQUARE, left = (group - group / across * across) * SQUARE;
#pragma unroll 1
  FOR_EACH(i, SQUARE / RUN * SQUARE) {
    const int x = left + (uint)i * RUN % SQUARE, y = top + (uint)i * RUN / SQUARE;
    if (x >= row.target.width || y >= row.target.height) continue;
#if IN_RUNS
    int2 at[RUN];
    bool is_inside = true, is_outside = row.border == CONSTANT;
#pragma unroll
    for (int k = 0; k < RUN; k++) {
      at[k] = project(arena + row.projection, row.target.width, min(x + k, row.target.width - 1), y);
      is_inside &= ((uint)(at[k].x >> 5) < max(row.source.width - BEYOND, 0)) & ((uint)(at[k].y >> 5) < row.source.height - 1);
      is_outside &= ((uint)((at[k].x >> 5) + 1) > row.source.width) | ((uint)((at[k].y >> 5) + 1) > row.source.height);
    }
    if (is_inside || is_outside) {
      PIXEL_RUN(uchar, CHANNELS) out;
      if (is_inside) {
        blend_run(arena, &row.source, at, out.samples);
      } else {
#pragma unroll
        for (int k = 0; k < RUN * CHANNELS; k++) out.samples[k] = AT(uint, row.fill)[k % CHANNELS];
      }
      MOVE_RUN(out, sizeof(out.samples), row.target, x / RUN, y, STORE)
      continue;
    }
#endif
#pragma unroll 1
    for (int column = x; column < min(x + RUN, row.target.width); column++) {
      any_pixel(arena, &row, project(arena + row.projection, row.target.width, column, y), LINE(SAMPLE, row.target, y) + column * CHANNELS);
    }
  }
}
