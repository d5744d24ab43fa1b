// From a JPEG's planes to upright pixels, with libjpeg's "fancy" upsampling and its colours.

#define BLUE(luma, cb) (luma + ((116130 * cb + 32768) >> 16))
#define GREEN(luma, cb, cr) (luma + ((32768 - 22554 * cb - 46802 * cr) >> 16))
#define RED(luma, cr) (luma + ((91881 * cr + 32768) >> 16))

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

HELPER void put_pixel(global uchar* arena, const Assembly* row, int to_x, int to_y) {
  const int2 stored = stored_at(row->target, row->turn, to_x, to_y);
  const int x = stored.x, y = stored.y;
  const int luma = LINE(uchar, row->luma, y)[x];
  global uchar* out = LINE(uchar, row->target, to_y) + to_x * row->channels;
  if (row->channels == 1) {
    out[0] = luma;
    return;
  }
  const int cb = row->components == 1 ? 0 : chroma_at(arena, &row->blue, x, y) - 128;
  const int cr = row->components == 1 ? 0 : chroma_at(arena, &row->red, x, y) - 128;
  out[0] = convert_uchar_sat(BLUE(luma, cb));
  out[1] = convert_uchar_sat(GREEN(luma, cb, cr));
  out[2] = convert_uchar_sat(RED(luma, cr));
}

// As chroma_at for four pixels, where both steps are 2.
HELPER int4 doubled_chroma(global uchar* arena, const Plane plane, int x, int y) {
  global const uchar* near = LINE(uchar, plane, y / 2);
  global const uchar* far = LINE(uchar, plane, clamp(y / 2 + (y & 1 ? 1 : -1), 0, plane.height - 1));
  const int at = x / 2, before = max(at - 1, 0), after = min(at + 2, plane.width - 1);
  const int4 sums = 3 * (int4)(near[before], near[at], near[at + 1], near[after]) + (int4)(far[before], far[at], far[at + 1], far[after]);
  return (3 * sums.yyzz + sums.xzyw + (int4)(8, 7, 8, 7)) >> 4;
}

HELPER void put_run(global uchar* arena, const Assembly* row, int x, int y) {
  const int4 luma = convert_int4(LINE(uchar4, row->luma, y)[x / RUN]);
  const int4 cb = doubled_chroma(arena, row->blue.samples, x, y) - 128;
  const int4 cr = doubled_chroma(arena, row->red.samples, x, y) - 128;
  const uchar4 b = convert_uchar4_sat(BLUE(luma, cb)), g = convert_uchar4_sat(GREEN(luma, cb, cr)), r = convert_uchar4_sat(RED(luma, cr));
  global uchar4* out = LINE(uchar4, row->target, y) + x / RUN * 3;
  out[0] = (uchar4)(b.x, g.x, r.x, b.y);
  out[1] = (uchar4)(g.y, r.y, b.z, g.z);
  out[2] = (uchar4)(r.z, b.w, g.w, r.w);
}

// An item takes a run of four pixels, and those of an upright 4:2:0 photo all at once.
KERNEL(jpeg_assemble) {
  FIND_ROW(Assembly);
  const bool is_usual = row.turn == 0 && row.components == 3 && row.blue.samples.width > 2 && row.blue.step_x == 2 &&
                        row.blue.step_y == 2 && row.red.step_x == 2 && row.red.step_y == 2;
  FOR_EACH_CELL(parts(row.target.width, RUN), row.target.height, RUNS_PER_GROUP, run, y) {
    const int first = run * RUN, end = min(first + RUN, row.target.width);
    const bool is_at_once = is_usual && end - first == RUN;
    if (is_at_once) put_run(arena, &row, first, y);
    for (int x = is_at_once ? end : first; x < end; x++) put_pixel(arena, &row, x, y);
  }
}
