typedef struct {
  Plane source;
  uint numbers, tables, table_count, channels, channels_first, reorders, number_bytes;
} Tensor;

KERNEL(to_tensor) {
  FIND_ROW(Tensor);
  const uint pixels = row.source.width * row.source.height;
  FOR_EACH_SAMPLE(row.source.width, row.source.height, x, y) {
    const uint pixel = y * row.source.width + x;
    for (uint c = 0; c < row.channels; c++) {
      const uint level = LINE(uchar, row.source, y)[x * row.channels + (row.reorders && c < 3 ? 2 - c : c)];
      const uint bits = AT(uint, row.tables)[256 * min(c, row.table_count - 1) + level];
      const uint place = row.channels_first ? c * pixels + pixel : pixel * row.channels + c;
      if (row.number_bytes == 4) AT(uint, row.numbers)[place] = bits;
      else if (row.number_bytes == 2) AT(ushort, row.numbers)[place] = (ushort)bits;
      else AT(uchar, row.numbers)[place] = (uchar)bits;
    }
  }
}
