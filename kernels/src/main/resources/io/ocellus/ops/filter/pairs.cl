// Sums down a column fit 16 bits, so a word holds two: those of its even bytes, or of its odd ones.
HELPER uint2 pairs_of(uint word) { return (uint2)(word, word >> 8) & 0x00ff00ff; }

HELPER void store_pairs(uint2 sums, local ushort* at) {
  *(local uint2*)at = (uint2)((sums.x & 0xffff) | sums.y << 16, sums.x >> 16 | (sums.y & 0xffff0000));
}
