typedef struct {
  Plane magnitude, phase, target;
  int low, replicates, outside, frame;
} NonMax;

HELPER int magnitude_at(global uchar* arena, const NonMax* row, int x, int y) {
  const int column = clamp(x, 0, row->magnitude.width - 1), line = clamp(y, 0, row->magnitude.height - 1);
  return row->replicates || (column == x && line == y) ? LINE(SAMPLE, row->magnitude, line)[column] : row->outside;
}

KERNEL(acl_non_max) {
  FIND_ROW(NonMax);
  const int width = row.target.width, height = row.target.height;
  FOR_EACH_SAMPLE(width, height, x, y) {
    const int sector = (LINE(uchar, row.phase, y)[x] + 22) / 45 % 4;
    const int dx = sector != 2, dy = sector == 3 ? -1 : min(sector, 1);
    const int rival = max(magnitude_at(arena, &row, x + dx, y + dy), magnitude_at(arena, &row, x - dx, y - dy));
    const int magnitude = magnitude_at(arena, &row, x, y);
    const bool is_valid = min(min(x, width - 1 - x), min(y, height - 1 - y)) >= row.frame;
    LINE(SAMPLE, row.target, y)[x] = is_valid && magnitude > max(row.low, rival) ? magnitude : 0;
  }
}
