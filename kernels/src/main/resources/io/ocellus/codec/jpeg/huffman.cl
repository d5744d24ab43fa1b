// A JPEG's Huffman codes. Any 32 bits may be looked up, since the data is untrusted.

#define QUICK_BITS 10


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

HELPER uint search(local const Code* code, uint window, int shortest, int longest) {
  int length = shortest;
#pragma unroll
  for (int i = shortest; i <= longest; i++) length += window >= code->limits[i - 1];
  if (length > longest) return 0;
  return length << 8 | code->symbols[((window >> (16 - length)) + code->offsets[length - 1]) & 255];
}

HELPER void load_tables(global uchar* arena, uint codes, uint count, local Tables* tables) {
  FOR_EACH(i, count * (sizeof(Code) / 4)) {
    ((local uint*)tables->codes)[i] = AT(uint, codes)[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH(i, count << QUICK_BITS) {
    const uint window = (i << (16 - QUICK_BITS)) & 0xffff;
    tables->quick[i] = search(tables->codes + (i >> QUICK_BITS), window, 1, QUICK_BITS);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

HELPER uint big_endian(uint word) { return as_uint(as_uchar4(word).wzyx); }

// The entry for the code at the top of a window; 0 if there is none.
HELPER uint look_up(local const Tables* tables, uint code, uint window) {
  const uint entry = tables->quick[code << QUICK_BITS | window >> (32 - QUICK_BITS)];
  return entry != 0 ? entry : search(tables->codes + code, window >> 16, QUICK_BITS + 1, 16);
}

// The up to 15 bits that follow a code of this length.
HELPER int bits_after(uint window, uint length, uint size) { return (window << length) >> 1 >> (31 - size); }

HELPER int signed_value(int bits, uint size) { return 2 * bits >> size ? bits : bits + 1 - (1 << size); }
