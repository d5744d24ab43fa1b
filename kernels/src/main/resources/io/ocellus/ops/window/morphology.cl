typedef struct {
  Plane source, target;
  uint reaches;
  int size, channels, invert;
} Morphology;

KERNEL(morphology) {
  FIND_ROW(Morphology);
  FOR_EACH_SAMPLE(row.target.width * row.channels, row.target.height, i, y) {
    const int x = i / row.channels, top = y - row.size / 2;
    int largest = 0;
    for (int j = max(0, -top); j < min(row.size, row.source.height - top); j++) {
      const int reach = AT(int, row.reaches)[j];
      const int last = min(min(reach, (row.size - 1) / 2), row.source.width - 1 - x);
      for (int dx = -min(reach, x); dx <= last; dx++) {
        largest = max(largest, LINE(uchar, row.source, top + j)[i + dx * row.channels] ^ row.invert);
      }
    }
    LINE(uchar, row.target, y)[i] = largest ^ row.invert;
  }
}
