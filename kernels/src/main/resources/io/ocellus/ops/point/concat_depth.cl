typedef struct {
  Plane target, sources[INPUTS];
} Concat;

// A word of a line that has this many bytes, with zeros before and after it.
HELPER uint word_at(global const uint* words, int at, int bytes) {
  const int left = bytes - 4 * at;
  const uint word = at >= 0 && left > 0 ? words[at] : 0;
  return left < 4 ? word & ((1u << 8 * left) - 1) : word;
}

// Puts an input's channels into the run from channel `first` on. Only an input of the whole size
// has runs that line up with the output's; another's are shifted out of its words.
#define TAKE(input, first, channels, is_whole)                                                               \
  {                                                                                                          \
    const Plane source = row.sources[input];                                                                 \
    PIXEL_RUN(OUT, channels) in = {{0}};                                                                     \
    if (is_whole) {                                                                                          \
      MOVE_RUN(in, sizeof(in.samples), source, x, y, LOAD)                                                   \
    } else {                                                                                                 \
      const int line = y - (row.target.height - source.height) / 2;                                          \
      const int pixel = channels * (int)sizeof(OUT);                                                         \
      const int start = (x * RUN - (row.target.width - source.width) / 2) * pixel;                           \
      const int bytes = line >= 0 && line < source.height ? source.width * pixel : 0;                        \
      global const uint* words = LINE(uint, source, clamp(line, 0, source.height - 1));                      \
      _Pragma("unroll") for (int i = 0; i < sizeof(in.samples) / 4; i++) {                                   \
        const int at = (start >> 2) + i;                                                                     \
        in.words[i] = upsample(word_at(words, at + 1, bytes), word_at(words, at, bytes)) >> (start & 3) * 8; \
      }                                                                                                      \
    }                                                                                                        \
    _Pragma("unroll") for (int i = 0; i < RUN * channels; i++) {                                             \
      out.samples[i / channels * OUT_CHANNELS + first + i % channels] = in.samples[i];                       \
    }                                                                                                        \
  }

KERNEL(concat_depth) {
  FIND_ROW(Concat);
  FOR_EACH_RUN(row.target, x, y) {
    PIXEL_RUN(OUT, OUT_CHANNELS) out;
    TAKE_ALL
    MOVE_RUN(out, sizeof(out.samples), row.target, x, y, STORE)
  }
}
