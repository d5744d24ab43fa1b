typedef struct {
  Plane queries, targets, marks;
  int distance;
} Search;

#define LINE_TARGETS (32 * TILE)

HELPER uint ones(uint4 bits) { return popcount(bits.x) + popcount(bits.y) + popcount(bits.z) + popcount(bits.w); }

// Counting is the slowest instruction here. Two counts in place of eight rule out nearly all pairs.
HELPER uint at_least(uint4 bits) { return popcount(bits.x | bits.z) + popcount(bits.y | bits.w); }

// All items read the same target at once, so one load from the cache serves them.
KERNEL(near_tiles) {
  FIND_ROW(Search);
  global const uint4* queries = LINE(uint4, row.queries, 0);
  global const uint4* targets = LINE(uint4, row.targets, 0);
  const uint across = parts(row.queries.width, GROUP_QUERIES), distance = row.distance;
  const int line = group / across, left = (group - line * across) * GROUP_QUERIES;
  const int first = line * LINE_TARGETS, end = min(first + LINE_TARGETS, row.targets.width);
  FOR_EACH(item, min(GROUP_QUERIES / ITEM_QUERIES, (int)parts(row.queries.width - left, ITEM_QUERIES))) {
    const int own = left + item * ITEM_QUERIES;
    uint4 heads[ITEM_QUERIES], tails[ITEM_QUERIES];
    uint marks[ITEM_QUERIES];
#pragma unroll
    for (int i = 0; i < ITEM_QUERIES; i++) {
      const int query = min(own + i, row.queries.width - 1);
      heads[i] = queries[2 * query];
      tails[i] = queries[2 * query + 1];
      marks[i] = 0;
    }
    for (int target = first; target < end; target++) {
      const uint4 head = targets[2 * target];
      uint least = UINT_MAX;
#pragma unroll
      for (int i = 0; i < ITEM_QUERIES; i++) {
        least = min(least, at_least(heads[i] ^ head));
      }
      if (least <= distance) {
        const uint4 tail = targets[2 * target + 1];
#pragma unroll
        for (int i = 0; i < ITEM_QUERIES; i++) {
          marks[i] |= (uint)(ones(heads[i] ^ head) + ones(tails[i] ^ tail) <= distance) << ((target - first) / TILE);
        }
      }
    }
#pragma unroll
    for (int i = 0; i < ITEM_QUERIES; i++) {
      if (own + i < row.queries.width) {
        LINE(uint, row.marks, line)[own + i] = marks[i];
      }
    }
  }
}
