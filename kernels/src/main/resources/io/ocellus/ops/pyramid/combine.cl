typedef struct {
  Plane first, last, target;
  int channels, factor;
} Combine;

KERNEL(combine) {
  FIND_ROW(Combine);
  FOR_EACH_SAMPLE(row.target.width * row.channels, row.target.height, i, y) {
    LINE(OUT, row.target, y)[i] = SATURATE(OUT, LINE(IN, row.first, y)[i] + row.factor * LINE(IN, row.last, y)[i]);
  }
}
