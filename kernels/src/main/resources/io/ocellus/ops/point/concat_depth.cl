typedef struct {
  Plane target, sources[INPUTS];
} Concat;

// Puts an input's channels into the run from channel `first` on. Only an input of the full width
// has runs that line up with the output's; a narrower one's are shifted out of whole words.
#define TAKE(input, first, channels)                                                                \
  {                                                                                                 \
    const Plane source = row.sources[input];                                                        \
    const int line = ONE_SIZE ? y : y - (row.target.height - source.height) / 2;                    \
    const int left = x * RUN - (row.target.width - source.width) / 2;                               \
    PIXEL_RUN(OUT, channels) in = {{0}};                                                            \
    if (ONE_SIZE || (line >= 0 && line < source.height)) {                                          \
      if (ONE_SIZE || source.width == row.target.width) {                                           \
        MOVE_RUN(in, sizeof(in.samples), source, x, line, LOAD)                                     \
      } else if (left >= 0 && left + RUN <= source.width) {                                         \
        const uint start = left * channels * sizeof(OUT);                                           \
        global const uint* words = LINE(uint, source, line) + start / 4;                            \
        _Pragma("unroll") for (int i = 0; i < sizeof(in.samples) / 4; i++) {                        \
          in.words[i] = upsample(words[i + (start % 4 != 0)], words[i]) >> (start % 4 * 8);         \
        }                                                                                           \
      } else if (left > -RUN && left < source.width) {                                              \
        _Pragma("unroll") for (int i = 0; i < RUN * channels; i++) {                                \
          const int at = left * channels + i;                                                       \
          if (at >= 0 && at < source.width * channels) in.samples[i] = LINE(OUT, source, line)[at]; \
        }                                                                                           \
      }                                                                                             \
    }                                                                                               \
    _Pragma("unroll") for (int i = 0; i < RUN * channels; i++) {                                    \
      out.samples[i / channels * OUT_CHANNELS + first + i % channels] = in.samples[i];              \
    }                                                                                               \
  }

KERNEL(concat_depth) {
  FIND_ROW(Concat);
  FOR_EACH_RUN(row.target, x, y) {
    PIXEL_RUN(OUT, OUT_CHANNELS) out;
    TAKE_ALL
    MOVE_RUN(out, sizeof(out.samples), row.target, x, y, STORE)
  }
}
