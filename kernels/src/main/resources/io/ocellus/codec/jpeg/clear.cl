typedef struct {
  uint coefficients, blocks, doubt;
} Cleared;

KERNEL(jpeg_clear) {
  FIND_ROW(Cleared);
  const uint first = group * CLEARED_PER_GROUP;
  FOR_EACH(i, 8 * min((uint)CLEARED_PER_GROUP, row.blocks - first)) AT(uint4, row.coefficients)[8 * first + i] = 0;
  if (group == 0 && ITEM == 0) *AT(uint, row.doubt) = 0;
}
