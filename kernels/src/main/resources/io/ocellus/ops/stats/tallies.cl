// A work-group reduces one channel of one band of lines to a Tally.

typedef struct {
  long min, max, sum, squares, nonzero, count;
} Tally;

typedef struct {
  Plane source, tallies;
  int channels, band_lines;
} Band;

HELPER Tally merged(Tally a, Tally b) {
  return (Tally){min(a.min, b.min), max(a.max, b.max), a.sum + b.sum,
                 a.squares + b.squares, a.nonzero + b.nonzero, a.count + b.count};
}

KERNEL(tally_samples) {
  local Tally tallies[GROUP_SIZE];
  FIND_ROW(Band);
  const int band = group / row.channels, channel = group % row.channels;
  const int top = band * row.band_lines, lines = min(row.band_lines, row.source.height - top);
  const int across = row.source.width;
  Tally own = {LONG_MAX, LONG_MIN, 0, 0, 0, 0};
  FOR_EACH(i, lines * across) {
    const long sample = LINE(SAMPLE, row.source, top + i / across)[i % across * row.channels + channel];
    own = merged(own, (Tally){sample, sample, sample, sample * sample, sample != 0, 1});
  }
  tallies[ITEM] = own;
  for (int step = GROUP_SIZE / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ITEM < step) tallies[ITEM] = merged(tallies[ITEM], tallies[ITEM + step]);
  }
  if (ITEM == 0) LINE(Tally, row.tallies, band)[channel] = tallies[0];
}

KERNEL(tally_mask) {
  local uint total;
  FIND_ROW(Band);
  const int top = group * row.band_lines, lines = min(row.band_lines, row.source.height - top);
  if (ITEM == 0) total = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint4 own = 0;
  FOR_EACH(i, lines * (row.source.stride / 16)) own += popcount(LINE(uint4, row.source, top)[i]);
  atomic_add(&total, own.x + own.y + own.z + own.w);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ITEM == 0) {
    const long set = total, count = (long)lines * row.source.width;
    *LINE(Tally, row.tallies, group) =
        (Tally){set < count ? 0 : 255, set > 0 ? 255 : 0, 255 * set, 255 * 255 * set, set, count};
  }
}
