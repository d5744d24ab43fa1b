// Decodes a sequential scan's symbols from any position. A decoder that starts blind reads nonsense,
// so every symbol, valid or not, takes 1 to 31 bits and only ever indexes within its tables.

#define NO_SYMBOL 0x1000  // read as 16 bits that end the block

typedef struct {
  uint piece_count, pieces, data, codes;  // what the host uploaded
  uint states, sums, coefficients, doubt;
  uint components, blocks_per_mcu, component_of_block, kept_per_mcu, mcus, mcus_per_interval;
} Scan;

typedef struct {
  global const uint* data;
  uint position;            // in bits
  uint current, next, ahead;  // the word that holds the position, and two more
  uint block;               // within the MCU
  uint index;               // of the next coefficient, in zigzag order
} Decoder;

typedef struct {
  bool is_valid, has_value, ends_block;
  int value;
  uint index, component;
} Symbol;

// A state is what a decoder carries over the border of two pieces; 0 starts a restart interval.
HELPER uint state_past(const Decoder* d, uint border) {
  return ((d->position - border) & 31) | d->index << 8 | d->block << 16;
}

HELPER Decoder decoder_at(global const uint* data, uint border, uint state) {
  const uint position = border + (state & 31);
  global const uint* at = data + position / 32;
  return (Decoder){data, position, big_endian(at[0]), big_endian(at[1]), at[2], state >> 16, (state >> 8) & 63};
}

HELPER Symbol next_symbol(Decoder* d, const Scan* scan, local const Tables* tables) {
  const uint window = (uint)((upsample(d->current, d->next) << (d->position & 31)) >> 32);
  const uint component = (scan->component_of_block >> (2 * d->block)) & 3;
  const bool is_dc = d->index == 0;
  uint entry = look_up(tables, 2 * component + !is_dc, window);
  const bool is_known = entry != 0;
  if (!is_known) entry = NO_SYMBOL;

  const uint length = entry >> 8, zeros = (entry >> 4) & 15, size = entry & 15;
  const int value = signed_value(bits_after(window, length, size), size);
  const uint index = d->index + zeros;
  const bool ends_block = index >= 63 || (size == 0 && zeros != 15 && !is_dc);

  const uint position = d->position + length + size;
  if ((position ^ d->position) & 32) {
    d->current = d->next;
    d->next = big_endian(d->ahead);
    d->ahead = d->data[position / 32 + 2];
  }
  d->position = position;
  d->index = ends_block ? 0 : index + 1;
  d->block += ends_block;
  if (d->block == scan->blocks_per_mcu) d->block = 0;
  return (Symbol){is_known && (index < 64 || size == 0), size != 0, ends_block, value, index, component};
}
