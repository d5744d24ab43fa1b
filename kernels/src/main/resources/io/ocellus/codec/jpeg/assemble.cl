// From a JPEG's planes to upright pixels, with libjpeg's "fancy" upsampling and its colours.

typedef struct {
  Plane samples;
  int step_x, step_y;  // pixels for each sample
} Chroma;

typedef struct {
  Plane target, luma;
  Chroma blue, red;
  int components, channels, turn;
} Assembly;

// A division costs as much as all else here, and nearly all steps are 1 or 2.
HELPER int sample_of(int pixel, int step) { return step <= 2 ? pixel >> (step - 1) : pixel / step; }

// Doubling weighs the nearest sample 3 and the next nearest 1. Other ratios repeat samples.
HELPER int chroma_at(global uchar* arena, const Chroma* chroma, int x, int y) {
  const Plane plane = chroma->samples;
  const int column = sample_of(x, chroma->step_x), line = sample_of(y, chroma->step_y);
  const int other_column = clamp(column + (x & 1 ? 1 : -1), 0, plane.width - 1);
  global const uchar* near = LINE(uchar, plane, line);
  global const uchar* far = LINE(uchar, plane, clamp(line + (y & 1 ? 1 : -1), 0, plane.height - 1));
  const bool doubles_x = chroma->step_x == 2 && plane.width > 2;
  if (doubles_x && chroma->step_y == 1) return (3 * near[column] + near[other_column] + 1 + (x & 1)) >> 2;
  if (doubles_x && chroma->step_y == 2) {
    return (9 * near[column] + 3 * (far[column] + near[other_column]) + far[other_column] + 8 - (x & 1)) >> 4;
  }
  if (chroma->step_x == 1 && chroma->step_y == 2) return (3 * near[column] + far[column] + 1 + (y & 1)) >> 2;
  return near[column];
}

KERNEL(jpeg_assemble) {
  FIND_ROW(Assembly);
  FOR_EACH(i, PIXELS_PER_GROUP) {
    const uint pixel = group * PIXELS_PER_GROUP + i;
    const int to_x = pixel % row.target.width, to_y = pixel / row.target.width;
    if (to_y >= row.target.height) return;
    const int2 stored = stored_at(row.target, row.turn, to_x, to_y);
    const int x = stored.x, y = stored.y;

    const int luma = LINE(uchar, row.luma, y)[x];
    global uchar* out = LINE(uchar, row.target, to_y) + to_x * row.channels;
    if (row.channels == 1) {
      out[0] = luma;
      continue;
    }
    const int cb = row.components == 1 ? 0 : chroma_at(arena, &row.blue, x, y) - 128;
    const int cr = row.components == 1 ? 0 : chroma_at(arena, &row.red, x, y) - 128;
    out[0] = convert_uchar_sat(luma + ((116130 * cb + 32768) >> 16));
    out[1] = convert_uchar_sat(luma + ((32768 - 22554 * cb - 46802 * cr) >> 16));
    out[2] = convert_uchar_sat(luma + ((91881 * cr + 32768) >> 16));
  }
}
