// An item takes RUN pixels side by side, so that it loads and stores whole words.

#define PIXEL_RUN(type, channels)                             \
  union {                                                     \
    type samples[RUN * (channels)];                           \
    uint words[RUN * (channels) * sizeof(type) / 4];          \
    uint4 quads[(RUN * (channels) * sizeof(type) + 15) / 16]; \
  }

#define MOVE_UNITS(type, units, bytes, plane, x, y, MOVE)                        \
  _Pragma("unroll") for (int unit = 0; unit < (bytes) / sizeof(type); unit++) {  \
    const uint at = (x) * ((bytes) / sizeof(type)) + unit;                       \
    if (unit == 0 || at * sizeof(type) < (plane).stride) MOVE(units[unit], LINE(type, plane, y)[at]); \
  }

// Moves run x of line y, which has this many bytes, as far as it lies within the line's padding.
#define MOVE_RUN(run, bytes, plane, x, y, MOVE)              \
  if ((bytes) % 16 == 0) {                                   \
    MOVE_UNITS(uint4, run.quads, bytes, plane, x, y, MOVE)   \
  } else {                                                   \
    MOVE_UNITS(uint, run.words, bytes, plane, x, y, MOVE)    \
  }
#define LOAD(own, stored) own = stored
#define STORE(own, stored) stored = own

#define FOR_EACH_RUN(plane, x, y) FOR_EACH_CELL(parts((plane).width, RUN), (plane).height, RUNS_PER_GROUP, x, y)
