typedef struct {
  Plane source;
  uint counts;
  int channels, band_lines;
} Histogram;

KERNEL(histogram_clear) {
  FIND_ROW(Histogram);
  FOR_EACH(level, 256) AT(uint, row.counts)[256 * group + level] = 0;
}

// A work-group counts one channel of one band of lines.
KERNEL(histogram_count) {
  local uint counts[256];
  FIND_ROW(Histogram);
  const int channel = group % row.channels, top = group / row.channels * row.band_lines;
  const uint width = row.source.width;
  FOR_EACH(level, 256) counts[level] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH(i, min(row.band_lines, row.source.height - top) * width) {
    atomic_inc(counts + LINE(uchar, row.source, top + i / width)[i % width * row.channels + channel]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH(level, 256) atomic_add(AT(uint, row.counts) + 256 * channel + level, counts[level]);
}
