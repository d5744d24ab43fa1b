// An item slides the windows of RUN pixels down STRIP_LINES places. It takes LANES channels: all, or else one.
#define AREA (WINDOW * WINDOW)
#define COLUMNS ((RUN + WINDOW - 1) * LANES)

// Sums are of a in the low half and b in the high one, of their squares, and of their products.
HELPER int similarity(int3 sums) {
  const int a = sums.x & 0xffff, b = sums.x >> 16, cross = a * b, squares = a * a + b * b;
  const float means = as_float(FOR_MEANS), spreads = as_float(FOR_SPREADS);
  // Scaling by 2 and by ONE is exact, so it may come earlier than in Java.
  const float above = fma(2.0f * ONE, (float)cross, means * ONE) * fma(2, (float)(AREA * sums.z - cross), spreads);
  const float below = ((float)squares + means) * ((float)(AREA * sums.y - squares) + spreads);
  return convert_int_rte(quotient(above, below));
}

// The columns' samples on one line of both images: in pairs of words, or else one by one.
#if LANES == CHANNELS
#define UNIT uint2
#define UNITS ((COLUMNS + 7) / 8)
#define UNIT_STEP 8
#define LEVEL(units, i) byte_of(i % 8 < 4 ? units[i / 8].x : units[i / 8].y, i % 4)
#else
#define UNIT uchar
#define UNITS COLUMNS
#define UNIT_STEP CHANNELS
#define LEVEL(units, i) units[i]
#endif
typedef struct {
  UNIT a[UNITS], b[UNITS];
} Line;

// Columns beyond the images get any level.
HELPER Line read_line(global uchar* arena, const Pair* row, int first, int y) {
  global const uchar *a = LINE(uchar, row->a, y) + first, *b = LINE(uchar, row->b, y) + first;
  Line line;
#pragma unroll
  for (int i = 0; i < UNITS; i++) {
    const bool is_inside = i * UNIT_STEP < row->a.width * CHANNELS - first;
    line.a[i] = is_inside ? *(global const UNIT*)(a + i * UNIT_STEP) : 0;
    line.b[i] = is_inside ? *(global const UNIT*)(b + i * UNIT_STEP) : 0;
  }
  return line;
}

HELPER void add_line(Line line, int sign, int3* columns) {
#pragma unroll
  for (int i = 0; i < COLUMNS; i++) {
    const int a = LEVEL(line.a, i), b = LEVEL(line.b, i);
    columns[i] += sign * (int3)(a + (b << 16), a * a + b * b, a * b);
  }
}

HELPER int sum_across(const int3* columns, int places) {
  int3 windows[LANES];
  int sum = 0;
#pragma unroll
  for (int x = 0; x < RUN + WINDOW - 1; x++) {
    int own = 0;
#pragma unroll
    for (int c = 0; c < LANES; c++) {
      windows[c] = (x == 0 ? 0 : windows[c]) + columns[x * LANES + c] - (x < WINDOW ? 0 : columns[(x - WINDOW) * LANES + c]);
      if (x >= WINDOW - 1) own += similarity(windows[c]);
    }
    sum += x - WINDOW + 1 < places ? own : 0;
  }
  return sum;
}

KERNEL(similarities) {
  local uint totals[3];
  FIND_ROW(Pair);
  clear(totals);
  const int across = row.a.width - WINDOW + 1, down = row.a.height - WINDOW + 1;
  long sum = 0;
  uint count = 0;
  FOR_EACH_CELL(parts(across, RUN) * (CHANNELS / LANES), parts(down, STRIP_LINES), STRIPS_PER_GROUP, i, strip) {
    const int left = i / (CHANNELS / LANES) * RUN, first = left * CHANNELS + i % (CHANNELS / LANES);
    const int top = strip * STRIP_LINES, end = min(top + STRIP_LINES, down);
    int3 columns[COLUMNS];
#pragma unroll
    for (int k = 0; k < COLUMNS; k++) columns[k] = 0;
    // Each line is asked for a step early, so that it arrives while the one before is used.
    Line entering = read_line(arena, &row, first, top);
#pragma unroll 1
    for (int y = top - WINDOW + 1; y < end; y++) {
      add_line(entering, 1, columns);
      entering = read_line(arena, &row, first, min(y + WINDOW, row.a.height - 1));
      const Line leaving = read_line(arena, &row, first, max(y, top));
      if (y >= top) {
        sum += sum_across(columns, across - left);
        add_line(leaving, -1, columns);
      }
    }
    count += (end - top) * min(RUN, across - left) * LANES;
  }
  leave(totals, sum, count, LINE(long2, row.sums, 0) + group);
}
