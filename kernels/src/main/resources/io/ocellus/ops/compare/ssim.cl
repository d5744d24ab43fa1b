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

// Columns beyond the line get any level.
HELPER void read_columns(global const uchar* first, int left_in_line, int* levels) {
#if LANES == CHANNELS
  uint2 words[(COLUMNS + 7) / 8];
#pragma unroll
  for (int i = 0; 8 * i < COLUMNS; i++) words[i] = 8 * i < left_in_line ? ((global const uint2*)first)[i] : 0;
#pragma unroll
  for (int i = 0; i < COLUMNS; i++) levels[i] = byte_of(i % 8 < 4 ? words[i / 8].x : words[i / 8].y, i % 4);
#else
#pragma unroll
  for (int i = 0; i < COLUMNS; i++) levels[i] = first[min(i * CHANNELS, left_in_line - 1)];
#endif
}

HELPER void add_line(global uchar* arena, const Pair* row, int first, int y, int sign, int3* columns) {
  int a[COLUMNS], b[COLUMNS];
  read_columns(LINE(uchar, row->a, y) + first, row->a.width * CHANNELS - first, a);
  read_columns(LINE(uchar, row->b, y) + first, row->a.width * CHANNELS - first, b);
#pragma unroll
  for (int i = 0; i < COLUMNS; i++) columns[i] += sign * (int3)(a[i] + (b[i] << 16), a[i] * a[i] + b[i] * b[i], a[i] * b[i]);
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
#pragma unroll 1
    for (int y = top; y < top + WINDOW - 1; y++) add_line(arena, &row, first, y, 1, columns);
#pragma unroll 1
    for (int y = top; y < end; y++) {
      add_line(arena, &row, first, y + WINDOW - 1, 1, columns);
      sum += sum_across(columns, across - left);
      add_line(arena, &row, first, y, -1, columns);
    }
    count += (end - top) * min(RUN, across - left) * LANES;
  }
  leave(totals, sum, count, LINE(long2, row.sums, 0) + group);
}
