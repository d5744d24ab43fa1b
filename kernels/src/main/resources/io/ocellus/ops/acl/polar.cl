#define L1 0
#define L2 1

typedef struct {
  Plane dx, dy, target;
  uint borders;
} Polar;

// The float root is within one of the nearest, which is the m with m(m - 1) < square <= m(m + 1).
HELPER int nearest_root(long square) {
  const long m = convert_int_rte(sqrt((float)square));
  return m + (square > m * (m + 1)) - (m > 0 && square <= m * (m - 1));
}

HELPER int phase(global const long2* borders, long dx, long dy) {
  int degrees = 0;
  for (int step = 128; step > 0; step /= 2) {
    const int next = degrees + step;
    if (next <= 180 && dy * borders[next - 1].x > dx * borders[next - 1].y) degrees = next;
  }
  return degrees;
}

KERNEL(acl_polar) {
  FIND_ROW(Polar);
  FOR_EACH_SAMPLE(row.target.width, row.target.height, x, y) {
    const long dx = LINE(IN, row.dx, y)[x], dy = LINE(IN, row.dy, y)[x];
    const int value = PART == L1   ? (int)(abs(dx) + abs(dy))
                      : PART == L2 ? nearest_root(dx * dx + dy * dy)
                                   : phase(AT(long2, row.borders), dy < 0 ? -dx : dx, abs(dy));
    LINE(OUT, row.target, y)[x] = SATURATE(OUT, value);
  }
}
