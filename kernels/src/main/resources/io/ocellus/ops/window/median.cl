typedef struct {
  Plane source, target;
  int channels;
} Median;

// Finds the median bit by bit: it is the largest value with at most half the window below it.
KERNEL(median) {
  FIND_ROW(Median);
  FOR_EACH_SAMPLE(row.target.width * row.channels, row.target.height, i, y) {
    uchar window[SIZE * SIZE];
    for (int k = 0; k < SIZE * SIZE; k++) {
      const int column = clamp(i / row.channels + k % SIZE - SIZE / 2, 0, row.source.width - 1);
      const int line = clamp(y + k / SIZE - SIZE / 2, 0, row.source.height - 1);
      window[k] = LINE(uchar, row.source, line)[column * row.channels + i % row.channels];
    }
    int found = 0;
    for (int bit = 128; bit > 0; bit /= 2) {
      int below = 0;
      for (int k = 0; k < SIZE * SIZE; k++) below += window[k] < found + bit;
      if (below <= SIZE * SIZE / 2) found += bit;
    }
    LINE(uchar, row.target, y)[i] = found;
  }
}
