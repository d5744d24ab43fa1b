// A run is a stretch of weak pixels within one 32-bit word of a mask. Runs are the nodes of a
// union-find forest, in which a parent is never above its child and node 0 stands for all strong
// pixels.

#define STRONG 0u

HELPER uint run_starts(uint bits) { return bits & ~(bits << 1); }

HELPER uint lowest_run(uint bits) { return bits & ~(bits + (bits & -bits)); }

// The node of the run that holds one set bit. Runs start at least two pixels apart.
HELPER uint run_node(uint word_index, uint bits, uint bit) {
  const uint start = 31 - clz(run_starts(bits) & (bit | (bit - 1)));
  return 16 * (word_index + 1) + start / 2;
}
