typedef struct {
  Plane target, source;
  int all_channels, channels, first;
} Part;

KERNEL(concat_one) {
  FIND_ROW(Part);
  FOR_EACH_SAMPLE(row.target.width * row.channels, row.target.height, i, y) {
    const int line = y - (row.target.height - row.source.height) / 2;
    const int at = i - (row.target.width - row.source.width) / 2 * row.channels;
    const bool inside = line >= 0 && line < row.source.height && at >= 0 && at < row.source.width * row.channels;
    LINE(SAMPLE, row.target, y)[i / row.channels * row.all_channels + row.first + i % row.channels] = inside ? LINE(SAMPLE, row.source, line)[at] : 0;
  }
}
