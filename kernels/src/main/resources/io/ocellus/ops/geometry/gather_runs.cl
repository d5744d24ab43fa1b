// An item fills a run of pixels. Where they are neighbours in the source too, in either direction, it loads whole words.
#define RUN_WORDS (RUN * PIXEL_BYTES / 4)

typedef struct {
  Plane target, source;
  uint columns, lines, fill;
} GatherRuns;

HELPER void load_unaligned(global const uint4* line, uint at, uint* words) {
  union {
    uint4 quads[(RUN_WORDS + 3) / 4 + 1];
    uint words[(RUN_WORDS + 3) / 4 * 4 + 4];
  } around;
#pragma unroll
  for (uint k = 0; k < sizeof(around) / 16; k++) around.quads[k] = line[min(at / 16 + k, (at + 4 * RUN_WORDS - 1) / 16)];
  // Registers cannot be indexed, so the words move down in steps.
#pragma unroll
  for (int k = 0; k < RUN_WORDS + 2; k++) around.words[k] = at & 8 ? around.words[k + 2] : around.words[k];
#pragma unroll
  for (int k = 0; k < RUN_WORDS + 1; k++) around.words[k] = at & 4 ? around.words[k + 1] : around.words[k];
#pragma unroll
  for (int k = 0; k < RUN_WORDS; k++) words[k] = upsample(around.words[k + 1], around.words[k]) >> (at % 4 * 8);
}

KERNEL(gather_runs) {
  FIND_ROW(GatherRuns);
  FOR_EACH_RUN(row.target, x, y) {
    global const int* columns = AT(int, row.columns) + x * RUN;
    const int count = min(RUN, row.target.width - x * RUN);
    const int line = AT(int, row.lines)[y], first = columns[0], last = columns[count - 1];
    PIXEL_RUN(SAMPLE, OUT_CHANNELS) in, out;
    if (line < 0 || ((first & last) < 0 && row.source.width >= RUN)) {
#pragma unroll
      for (int i = 0; i < RUN * OUT_CHANNELS; i++) out.samples[i] = AT(int, row.fill)[i % OUT_CHANNELS];
    } else if ((first | last) >= 0 && abs(last - first) == RUN - 1) {
      load_unaligned(LINE(uint4, row.source, line), (uint)min(first, last) * PIXEL_BYTES, in.words);
#pragma unroll
      for (int i = 0; i < RUN * OUT_CHANNELS; i++) {
        out.samples[i] = in.samples[(RUN - 1 - i / OUT_CHANNELS) * OUT_CHANNELS + i % OUT_CHANNELS];
      }
#pragma unroll
      for (int k = 0; k < RUN_WORDS; k++) out.words[k] = last > first ? in.words[k] : out.words[k];
    } else {
      for (int i = 0; i < count; i++) {
        for (int c = 0; c < OUT_CHANNELS; c++) {
          LINE(SAMPLE, row.target, y)[(x * RUN + i) * OUT_CHANNELS + c] =
              columns[i] < 0 ? AT(int, row.fill)[c] : LINE(SAMPLE, row.source, line)[columns[i] * OUT_CHANNELS + c];
        }
      }
      continue;
    }
    MOVE_RUN(out, sizeof(out.samples), row.target, x, y, STORE)
  }
}
