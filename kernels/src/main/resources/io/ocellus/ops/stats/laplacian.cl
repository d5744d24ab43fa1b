typedef struct {
  Plane source, target;
} Laplacian;

KERNEL(laplacian) {
  FIND_ROW(Laplacian);
  const int width = row.source.width, height = row.source.height;
  FOR_EACH_SAMPLE(width, height, x, y) {
    global const uchar* line = LINE(uchar, row.source, y);
    LINE(short, row.target, y)[x] = line[reflect101(x - 1, width)] + line[reflect101(x + 1, width)] - 4 * line[x] +
                                    LINE(uchar, row.source, reflect101(y - 1, height))[x] +
                                    LINE(uchar, row.source, reflect101(y + 1, height))[x];
  }
}
