// Applies the function `map_pixel`, which the file before this one defines, to every pixel.

typedef struct {
  Plane target, source;
  uint table;
  int first, second;
} Pointwise;

KERNEL(NAME) {
  FIND_ROW(Pointwise);
  FOR_EACH_RUN(row.target, x, y) {
    PIXEL_RUN(IN, IN_CHANNELS) in = {{0}};
    PIXEL_RUN(OUT, OUT_CHANNELS) out;
    MOVE_RUN(in, sizeof(in.samples), row.source, x, y, LOAD)
#pragma unroll
    for (int i = 0; i < RUN; i++) {
      map_pixel(in.samples + i * IN_CHANNELS, out.samples + i * OUT_CHANNELS, row.first, row.second, arena + row.table);
    }
    MOVE_RUN(out, sizeof(out.samples), row.target, x, y, STORE)
  }
}
