// Decodes a JPEG's Huffman symbols from any position. The data is untrusted, and a decoder that
// starts blind reads nonsense anyway, so every symbol, valid or not, takes 1 to 31 bits and only
// ever indexes within its tables.

#define QUICK_BITS 10
#define MOST_CODES 6  // DC and AC of three components
#define NO_SYMBOL 0x1000  // read as 16 bits that end the block

typedef struct {
  uint limits[16];   // for each length: the first 16-bit window past its codes
  int offsets[16];   // for each length: from a code to the index of its symbol
  uchar symbols[256];
} Code;

// An entry is a code's length times 256, plus its symbol.
typedef struct {
  Code codes[MOST_CODES];
  ushort quick[MOST_CODES << QUICK_BITS];  // 0 where the code is longer
} Tables;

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

HELPER uint search(local const Code* code, uint window, int shortest, int longest) {
  int length = shortest;
#pragma unroll
  for (int i = shortest; i <= longest; i++) length += window >= code->limits[i - 1];
  if (length > longest) return 0;
  return length << 8 | code->symbols[((window >> (16 - length)) + code->offsets[length - 1]) & 255];
}

HELPER void load_tables(global uchar* arena, const Scan* scan, local Tables* tables) {
  FOR_EACH(i, 2 * scan->components * (sizeof(Code) / 4)) {
    ((local uint*)tables->codes)[i] = AT(uint, scan->codes)[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH(i, 2 * scan->components << QUICK_BITS) {
    const uint window = (i << (16 - QUICK_BITS)) & 0xffff;
    tables->quick[i] = search(tables->codes + (i >> QUICK_BITS), window, 1, QUICK_BITS);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

HELPER uint big_endian(uint word) { return as_uint(as_uchar4(word).wzyx); }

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
  const uint code = 2 * component + !is_dc;
  uint entry = tables->quick[code << QUICK_BITS | window >> (32 - QUICK_BITS)];
  if (entry == 0) entry = search(tables->codes + code, window >> 16, QUICK_BITS + 1, 16);
  const bool is_known = entry != 0;
  if (!is_known) entry = NO_SYMBOL;

  const uint length = entry >> 8, zeros = (entry >> 4) & 15, size = entry & 15;
  const int bits = (window << length) >> 1 >> (31 - size);
  const int value = 2 * bits >> size ? bits : bits + 1 - (1 << size);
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
