typedef struct {
  Plane source, target;
  int channels, tolerance;
} Margins;

HELPER bool is_border(global const SAMPLE* pixel, global const SAMPLE* corner, int channels, int tolerance) {
  int most = 0;
  for (int c = 0; c < channels; c++) {
    most = max(most, max(pixel[c] - corner[c], corner[c] - pixel[c]));
  }
  return most <= tolerance;
}

// An item walks in from both ends of a line, which in most photos takes a few steps.
KERNEL(margins) {
  FIND_ROW(Margins);
  global const SAMPLE* corner = LINE(SAMPLE, row.source, 0);
  const int width = row.source.width;
  FOR_EACH_SAMPLE(1, row.source.height, x, y) {
    global const SAMPLE* line = LINE(SAMPLE, row.source, y);
    int start = x;
    while (start < width && is_border(line + start * row.channels, corner, row.channels, row.tolerance)) {
      start++;
    }
    int end = start < width ? width : 0;
    while (end > start && is_border(line + (end - 1) * row.channels, corner, row.channels, row.tolerance)) {
      end--;
    }
    LINE(int2, row.target, 0)[y] = (int2)(start, end);
  }
}
