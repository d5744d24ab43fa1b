// ColorSpace.java and Lab.java explain the numbers and the tables.
#define MATRIX 9

HELPER int descale(int value, int bits) { return (value + (1 << (bits - 1))) >> bits; }

HELPER int nearest(int dividend, int divisor) { return (dividend + divisor / 2) / divisor; }

// As `nearest`, for a byte. No such quotient is within three ulps of a half, so any device's division will do.
HELPER int share(float dividend, int divisor) { return convert_int_rte(dividend / max(divisor, 1)); }

HELPER int primary(int turn, int saturation, int value) {
  return nearest(value * (255 * 30 - saturation * clamp(min(turn % 180, 120 - turn % 180), 0, 30)), 255 * 30);
}

HELPER int product(global const int* row, int a, int b, int c, int bits) { return descale(row[0] * a + row[1] * b + row[2] * c, bits); }

HELPER int cube(int root) { return root <= 3390 ? root * 108 / 841 - 290 : root * root / 16384 * root / 16384; }

MAP_PIXEL {
  global const int* table = (global const int*)levels;
  const int a = in[0], b = in[1], c = in[2];
  int result[] = {a, b, c};
#if CONVERSION == 2  // to HSV
  const int value = max(a, max(b, c)), spread = value - min(a, min(b, c));
  const int hue = descale((value == c ? b - a : value == b ? a - c + 2 * spread : c - b + 4 * spread) * share(30 << 12, spread), 12);
  result[0] = hue < 0 ? hue + 180 : hue;
  result[1] = descale(spread * share(255 << 12, value), 12);
  result[2] = value;
#elif CONVERSION == 3
  for (int i = 0; i < 3; i++) result[i] = primary(a + 30 + 60 * i, b, c);
#elif CONVERSION == 4  // to Lab
  int roots[3];
  for (int i = 0; i < 3; i++) roots[i] = table[MATRIX + 256 + product(table + 3 * i, table[MATRIX + a], table[MATRIX + b], table[MATRIX + c], 12)];
  result[0] = descale(296 * roots[1] - 1336934, 15);
  result[1] = descale(500 * (roots[0] - roots[1]), 15) + 128;
  result[2] = descale(200 * (roots[1] - roots[2]), 15) + 128;
#elif CONVERSION == 5
  const int root = table[MATRIX + a], y = table[MATRIX + 256 + a];
  const int x = cube(root + ((268435 * b + 128) >> 13) - 4194), z = cube(root - ((41943 * c + 16) >> 9) + 10484);
  for (int i = 0; i < 3; i++) result[i] = table[MATRIX + 512 + clamp(product(table + 3 * i, x, y, z, 14), 0, 4095)];
#elif CONVERSION == 6  // to YCrCb
  result[0] = descale(1868 * a + 9617 * b + 4899 * c, 14);
  result[1] = descale((c - result[0]) * 11682, 14) + 128;
  result[2] = descale((a - result[0]) * 9241, 14) + 128;
#elif CONVERSION == 7
  result[0] = a + descale(29049 * (c - 128), 14);
  result[1] = a + descale(-5636 * (c - 128) - 11698 * (b - 128), 14);
  result[2] = a + descale(22987 * (b - 128), 14);
#endif
  for (int i = 0; i < 3; i++) out[i] = clamp(result[i], 0, 255);
}
