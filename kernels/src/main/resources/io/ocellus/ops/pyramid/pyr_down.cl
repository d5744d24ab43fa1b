// pyrDown. An item makes a strip of STRIP_LINES lines, sliding a window of five down the source.

#define STRIP_SOURCE_LINES (2 * STRIP_LINES + 3)
#define BINOMIAL(a, b, c, d, e) ((a) + 4 * ((b) + (d)) + 6 * (c) + (e))

typedef struct {
  Plane source, target;
  int channels;
} PyrDown;

// Any depth and channel count; a strip is one sample wide.
KERNEL(pyr_down) {
  FIND_ROW(PyrDown);
  const uint across = row.target.width * row.channels;
  FOR_EACH(i, STRIPS_PER_GROUP) {
    const uint strip = group * STRIPS_PER_GROUP + i, sample = strip % across;
    const int top = strip / across * STRIP_LINES;
    if (top >= row.target.height) return;
    int at[5], sums[STRIP_SOURCE_LINES];
#pragma unroll
    for (int k = 0; k < 5; k++) {
      const int x = reflect101(sample / row.channels * 2 + k - 2, row.source.width);
      at[k] = x * row.channels + sample % row.channels;
    }
#pragma unroll
    for (int k = 0; k < STRIP_SOURCE_LINES; k++) {
      global const SAMPLE* line = LINE(SAMPLE, row.source, reflect101(2 * top + k - 2, row.source.height));
      sums[k] = BINOMIAL(line[at[0]], line[at[1]], line[at[2]], line[at[3]], line[at[4]]);
    }
#pragma unroll
    for (int k = 0; k < STRIP_LINES; k++) {
      const int sum = BINOMIAL(sums[2 * k], sums[2 * k + 1], sums[2 * k + 2], sums[2 * k + 3], sums[2 * k + 4]);
      if (top + k < row.target.height) LINE(SAMPLE, row.target, top + k)[sample] = (sum + 128) >> 8;
    }
  }
}

// Replaces byte `index` of a series of words, if it lies in this one.
HELPER uint with_pixel(uint word, int word_index, int index, uint value) {
  const uint mask = index >> 2 == word_index ? 0xffu << (8 * (index & 3)) : 0;
  return bitselect(word, value * 0x01010101, mask);
}

// The horizontal pass for the eight outputs whose centres start at x, as pairs of 16-bit sums.
HELPER uint4 blur_across(global const uchar* line, int x, int width) {
  uint4 words = *(global const uint4*)(line + x);
  uint before = x > 0 ? *(global const ushort*)(line + x - 2)
                      : line[reflect101(-2, width)] | line[reflect101(-1, width)] << 8;
  uint after = x + 16 < width ? line[x + 16] : 0;
  if (x + 16 >= width) {
    for (int outside = width; outside < width + 2; outside++) {
      const uint value = line[reflect101(outside, width)];
      words.x = with_pixel(words.x, 0, outside - x, value);
      words.y = with_pixel(words.y, 1, outside - x, value);
      words.z = with_pixel(words.z, 2, outside - x, value);
      words.w = with_pixel(words.w, 3, outside - x, value);
      after = with_pixel(after, 4, outside - x, value);
    }
  }
  const uint4 earlier = (uint4)(before, words.xyz >> 16) | words << 16;
  const uint4 later = words >> 16 | (uint4)(words.yzw, after) << 16;
  const uint even = 0x00ff00ff;
  return BINOMIAL(earlier & even, earlier >> 8 & even, words & even, words >> 8 & even, later & even);
}

// One channel of u8; a strip is eight pixels wide. Sums stay below 2^16, so two share a word.
KERNEL(pyr_down_gray) {
  FIND_ROW(PyrDown);
  const uint across = parts(row.target.width, 8);
  FOR_EACH(i, STRIPS_PER_GROUP) {
    const uint strip = group * STRIPS_PER_GROUP + i, column = strip % across;
    const int top = strip / across * STRIP_LINES;
    if (top >= row.target.height) return;
    uint4 sums[STRIP_SOURCE_LINES];
#pragma unroll
    for (int k = 0; k < STRIP_SOURCE_LINES; k++) {
      const int y = reflect101(2 * top + k - 2, row.source.height);
      sums[k] = blur_across(LINE(uchar, row.source, y), 16 * column, row.source.width);
    }
#pragma unroll
    for (int k = 0; k < STRIP_LINES; k++) {
      const uint4 sum = BINOMIAL(sums[2 * k], sums[2 * k + 1], sums[2 * k + 2], sums[2 * k + 3], sums[2 * k + 4]) + 0x00800080;
      const uint4 pairs = (sum >> 8 & 0xff) | (sum >> 16 & 0xff00);
      if (top + k < row.target.height) LINE(uint2, row.target, top + k)[column] = pairs.even | pairs.odd << 16;
    }
  }
}
