KERNEL(trace_classify) {
  FIND_ROW(Classify);
  FOR_EACH_SAMPLE(row.strong.stride / 4, row.strong.height, x, y) {
    uint weak = 0, strong = 0;
    for (int k = 0; k < min(32, row.source.width - 32 * x); k++) {
      const int magnitude = LINE(SAMPLE, row.source, y)[32 * x + k];
      strong |= (uint)(magnitude > row.high) << k;
      weak |= (uint)(magnitude > row.low && magnitude <= row.high) << k;
    }
    store_classes(arena, &row, y * (row.strong.stride / 4) + x, weak, strong);
  }
}
