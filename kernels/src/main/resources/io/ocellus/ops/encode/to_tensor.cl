typedef struct {
  Plane source;
  uint numbers, tables, table_count, channels, channels_first, reorders, number_bytes;
} Tensor;

// The tensor as lines: of one channel's samples if the channels come first, else of all.
KERNEL(to_tensor) {
  FIND_ROW(Tensor);
  const uint across = row.source.width * (row.channels_first ? 1 : row.channels);
  FOR_EACH_SAMPLE(across, row.source.height * (row.channels_first ? row.channels : 1), i, line) {
    const uint c = row.channels_first ? (uint)line / row.source.height : i % row.channels;
    const uint x = row.channels_first ? i : i / row.channels;
    const uint y = row.channels_first ? line - c * row.source.height : line;
    const uint level = LINE(uchar, row.source, y)[x * row.channels + (row.reorders && c < 3 ? 2 - c : c)];
    const uint bits = AT(uint, row.tables)[256 * min(c, row.table_count - 1) + level];
    const uint place = line * across + i;
    if (row.number_bytes == 4) AT(uint, row.numbers)[place] = bits;
    else if (row.number_bytes == 2) AT(ushort, row.numbers)[place] = (ushort)bits;
    else AT(uchar, row.numbers)[place] = (uchar)bits;
  }
}
