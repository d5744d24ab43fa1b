// Decodes the scans of a progressive JPEG. A refining scan cannot be read from a guessed position,
// since the length of a symbol depends on the block that it belongs to. So one item skims a stretch
// of blocks, noting only where each starts, and then all items decode a block each.
//
// A work-group takes one chain: all the DC scans, or the AC scans of one component.

#define STRETCH 128  // blocks
#define SIGHT 4096   // bits; more than the longest block
#define ENDS_BAND 64

typedef struct {
  uint chains, data, coefficients, doubt, mcus_across, blocks_per_mcu;
} Progression;

typedef struct {
  uint start, end;  // like `codes`, in bytes from the first scan's struct
  uint codes, code_count, first, last, is_refining, shift, blocks;
  uint blocks_across, across, down;  // of a lone component; 0 across if the scan goes by MCUs
  uint per_mcu, places[10], code_of[10];  // the scan's blocks in an MCU
} Scan;

typedef struct {
  ulong nonzero[STRETCH];
  uint positions[STRETCH];
  int carries[STRETCH];
  uchar codes[STRETCH];
  // The skimming item waits for each load in turn, so all else is worked out for it beforehand.
  uchar2 symbols[SIGHT + 1];    // at each bit: the bits that a symbol takes, and the zeros it passes
  uchar corrections[STRETCH][68];  // for each block: the nonzero coefficients before its nth zero
  uint position, done;          // how far the scan has been skimmed, in bits and in blocks
  uint count;                   // the blocks of the last skim
  int running[3];
} Stretch;

HELPER global short* block_of(global uchar* arena, const Progression* row, global const Scan* scan, uint number) {
  uint mcu = number / scan->per_mcu, place = number % scan->per_mcu;
  if (scan->blocks_across != 0) {
    const uint x = number % scan->blocks_across, y = number / scan->blocks_across;
    mcu = y / scan->down * row->mcus_across + x / scan->across;
    place = y % scan->down * scan->across + x % scan->across;
  }
  return AT(short, row->coefficients) + 64 * (mcu * row->blocks_per_mcu + scan->places[place]);
}

HELPER void foresee_symbol(Decoder d, local Stretch* stretch, uint bit) {
  const Symbol s = next_symbol(&d, 0);
  stretch->symbols[bit] = ends_band(&s) ? (uchar2)(s.length + s.zeros, ENDS_BAND + s.zeros) : (uchar2)(s.length + s.size, s.zeros + 1);
}

HELPER void foresee_block(global const Scan* scan, global const short* block, local Stretch* stretch, int i) {
  const uint first = scan->first, last = scan->last;
  ulong nonzero = 0;
#pragma unroll
  for (uint index = 1; index < 64; index++) {
    if (index >= first && index <= last) nonzero |= (ulong)(block[index] != 0) << index;
  }
  uint zeros = 0, corrections = 0;
  for (uint index = first; zeros < ENDS_BAND; index++) {
    const bool is_zero = index > 63 || !((nonzero >> index) & 1);
    zeros += is_zero;
    corrections += !is_zero;
    if (is_zero) stretch->corrections[i][zeros] = corrections;
  }
  stretch->nonzero[i] = nonzero;
}

HELPER void skim_dc(Decoder d, bool is_refining, local Stretch* stretch, uint count) {
  for (uint i = 0; i < count; i++) {
    stretch->positions[i] = d.position;
    if (is_refining) {
      d.position++;
    } else {
      const Symbol symbol = next_symbol(&d, stretch->codes[i]);
      stretch->carries[i] = stretch->running[stretch->codes[i]];
      stretch->running[stretch->codes[i]] = (uint)stretch->carries[i] + value_of(&symbol);
    }
  }
  stretch->position = d.position;
  stretch->count = count;
}

// Stops ahead of a block that ends out of sight. It is right only for blocks that are valid.
HELPER void skim_ac(Decoder d, bool is_refining, local Stretch* stretch, uint count) {
  const uint base = d.position, band = d.last - d.first + 1;
  uint i = 0, start = 0, empty = stretch->running[0];
  for (; i < count; i++) {
    uint bit = start, empty_after = empty - 1;
    if (empty != 0) {
      bit += is_refining ? stretch->corrections[i][ENDS_BAND] : 0;
    } else {
      uint zeros = 0, corrections = 0, symbol_end;
      uchar2 symbol;
      do {
        symbol = stretch->symbols[min(bit, (uint)SIGHT)];
        symbol_end = bit + symbol.x;
        zeros = min(zeros + symbol.y, (uint)ENDS_BAND);
        const uint passed = is_refining ? stretch->corrections[i][zeros] : 0;
        bit = symbol_end + passed - corrections;
        corrections = passed;
      } while (zeros + corrections < band);
      empty_after = 0;
      if (symbol.y > ENDS_BAND && bit <= SIGHT) {
        const uint size = symbol.y - ENDS_BAND;
        d.position = base + symbol_end - size;
        empty_after = (1 << size) - 1 + bits_after(window_of(&d), 0, size);
      }
    }
    if (bit > SIGHT) break;
    stretch->positions[i] = base + start;
    stretch->carries[i] = empty;
    start = bit;
    empty = empty_after;
  }
  stretch->position = base + start;
  stretch->count = i;
  stretch->running[0] = empty;
}

HELPER Decoder decoder_at(global uchar* arena, const Progression* row, global const Scan* scan, local const Tables* tables, uint position) {
  return (Decoder){AT(uint, row->data), tables, scan->first, scan->last, scan->shift, position, 0};
}

// Returns whether the scan may still end with its last block and less than a byte of padding.
HELPER bool skim(Decoder d, global const Scan* scan, local Stretch* stretch) {
  const uint most = min((uint)STRETCH, scan->blocks - stretch->done), end = 8 * scan->end;
  if (d.first == 0) skim_dc(d, scan->is_refining, stretch, most);
  else if (scan->is_refining) skim_ac(d, true, stretch, most);
  else skim_ac(d, false, stretch, most);
  stretch->done += stretch->count;
  if (stretch->done < scan->blocks) return stretch->position <= end;
  return end - stretch->position < 8 && (d.first == 0 || stretch->running[0] == 0);
}

// Each round passes a whole stretch or half the sight, and none starts past the data.
HELPER void decode_scan(global uchar* arena, const Progression* row, global const Scan* scan, local const Tables* tables, local Stretch* stretch) {
  bool again;
  do {
    FOR_EACH(bit, scan->first == 0 ? 0 : SIGHT) {
      foresee_symbol(decoder_at(arena, row, scan, tables, stretch->position + bit), stretch, bit);
    }
    FOR_EACH(i, min((uint)STRETCH, scan->blocks - stretch->done)) {
      stretch->codes[i] = scan->code_of[(stretch->done + i) % scan->per_mcu];
      if (scan->first != 0 && scan->is_refining) foresee_block(scan, block_of(arena, row, scan, stretch->done + i), stretch, i);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH(once, 1) {
      if (!skim(decoder_at(arena, row, scan, tables, stretch->position), scan, stretch)) atomic_or(AT(uint, row->doubt), 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH(i, stretch->count) {
      Decoder d = decoder_at(arena, row, scan, tables, stretch->positions[i]);
      d.carry = stretch->carries[i];
      global short* block = block_of(arena, row, scan, stretch->done - stretch->count + i);
      if (!decode_block(&d, scan->is_refining, stretch->codes[i], stretch->nonzero[i], block)) atomic_or(AT(uint, row->doubt), 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    again = stretch->done < scan->blocks && stretch->position <= 8 * scan->end;
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (again);
}

KERNEL(jpeg_progressive) {
  local Tables tables;
  local Stretch stretch;
  FIND_ROW(Progression);
  for (uint number = AT(uint, row.chains)[group]; number < AT(uint, row.chains)[group + 1]; number++) {
    global const Scan* scan = AT(Scan, row.data) + number;
    FOR_EACH(once, 1) {
      stretch.position = 8 * scan->start;
      stretch.done = stretch.running[0] = stretch.running[1] = stretch.running[2] = 0;
      stretch.symbols[SIGHT] = (uchar2)(1, ENDS_BAND);
    }
    load_tables(arena, row.data + scan->codes, scan->code_count, &tables);
    decode_scan(arena, &row, scan, &tables, &stretch);
  }
}
