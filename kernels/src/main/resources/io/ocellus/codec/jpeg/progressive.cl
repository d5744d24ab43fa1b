// Decodes the scans of a progressive JPEG. A refining scan cannot be read from a guessed position,
// since the length of a symbol depends on the block that it belongs to. So one item skims a stretch
// of blocks, noting only where each starts, while other items decode the blocks of the stretch before.
//
// A work-group takes one first scan, or one chain of refining scans: those of DC values, or those of
// one component's AC values.

#define STRETCH 128  // blocks
#define RING (2 * STRETCH)
#define SIGHT 4096   // bits; more than the longest block
#define OVERSHOOT 96  // bits; more than a symbol and a block's corrections
#define ENDS_BAND 64

typedef struct {
  uint borders, data, coefficients, doubt, mcus_across, blocks_per_mcu;
} Progression;

typedef struct {
  uint start, end;  // like `codes`, in bytes from the first scan's struct
  uint codes, code_count, first, last, is_refining, shift, blocks;
  uint blocks_across, across, down;  // of a lone component; 0 across if the scan goes by MCUs
  uint per_mcu, places[10], code_of[10];  // the scan's blocks in an MCU
} Scan;

typedef struct {
  // These hold a block at its number modulo RING.
  ulong nonzero[RING];
  uint positions[RING];
  int carries[RING];
  uchar codes[RING];
  // The skimming item waits for each load in turn, so all else is worked out for it beforehand.
  uchar lengths[SIGHT + OVERSHOOT];  // at each bit: the bits that a symbol takes
  uchar skips[SIGHT + OVERSHOOT];    // and the zeros that it passes
  uchar corrections[STRETCH][68];    // for each block: the nonzero coefficients before its nth zero
  uchar limits[STRETCH];             // and the count of zeros that ends it
  uint position, done;               // how far the scan has been skimmed, in bits and in blocks
  uint first_due, end_due;           // the blocks that this round decodes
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
  stretch->lengths[bit] = s.length + (ends_band(&s) ? s.zeros : s.size);
  stretch->skips[bit] = ends_band(&s) ? ENDS_BAND + s.zeros : s.zeros + 1;
}

HELPER ulong nonzero_in(global const short* block, uint first, uint last) {
  ulong nonzero = 0;
  // Another work-group writes the DC value, so it must not be part of a wide load.
#pragma unroll
  for (uint index = 1; index < 8; index++) nonzero |= (ulong)(block[index] != 0) << index;
#pragma unroll
  for (uint part = 1; part < 8; part++) {
    const uint4 pairs = ((global const uint4*)block)[part];
    const uint4 bits = (min(pairs & 0xffff, (uint4)1) | min(pairs >> 16, (uint4)1) << 1) << (uint4)(0, 2, 4, 6);
    nonzero |= (ulong)(bits.x | bits.y | bits.z | bits.w) << (8 * part);
  }
  return nonzero & (~0UL << first) & (~0UL >> (63 - last));
}

HELPER void foresee_block(global const Scan* scan, global const short* block, local Stretch* stretch, int i) {
  const uint first = scan->first, last = scan->last;
  const ulong nonzero = nonzero_in(block, first, last);
  uint zeros = 0, corrections = 0;
  for (ulong ahead = nonzero >> first; zeros < ENDS_BAND; ahead >>= 1) {
    const uint is_nonzero = ahead & 1;
    zeros += 1 - is_nonzero;
    corrections += is_nonzero;
    if (!is_nonzero) stretch->corrections[i][zeros] = corrections;
  }
  stretch->limits[i] = last - first + 1 - corrections + (uint)(nonzero >> last);
  stretch->nonzero[(stretch->done + i) % RING] = nonzero;
}

HELPER void skim_dc(Decoder d, bool is_refining, local Stretch* stretch, uint count) {
  const uint done = stretch->done;
  for (uint i = 0; i < count; i++) {
    const uint slot = (done + i) % RING, code = stretch->codes[slot];
    stretch->positions[slot] = d.position;
    if (is_refining) {
      d.position++;
    } else {
      const Symbol symbol = next_symbol(&d, code);
      stretch->carries[slot] = stretch->running[code];
      stretch->running[code] = (uint)stretch->running[code] + value_of(&symbol);
    }
  }
  stretch->position = d.position;
  stretch->done = done + count;
}

// Stops ahead of a block that ends out of sight. It is right only for blocks that are valid.
HELPER void skim_ac(Decoder d, bool is_refining, local Stretch* stretch, uint count) {
  const uint base = d.position, done = stretch->done;
  uint i = 0, start = 0, empty = stretch->running[0];
  for (; i < count; i++) {
    uint bit = start, empty_after = empty - 1;
    if (empty != 0) {
      bit += is_refining ? stretch->corrections[i][ENDS_BAND] : 0;
    } else {
      const uint limit = is_refining ? stretch->limits[i] : d.last - d.first + 1;
      uint zeros = 0, uncorrected = start, symbol_end, skip;
      do {
        const uint length = stretch->lengths[bit];
        skip = stretch->skips[bit];
        symbol_end = bit + length;
        uncorrected += length;
        zeros = min(zeros + skip, (uint)ENDS_BAND);
        bit = uncorrected + (is_refining ? stretch->corrections[i][zeros] : 0);
      } while (zeros < limit);
      empty_after = 0;
      if (skip > ENDS_BAND && bit <= SIGHT) {
        const uint size = skip - ENDS_BAND;
        d.position = base + symbol_end - size;
        empty_after = (1 << size) - 1 + bits_after(window_of(&d), 0, size);
      }
    }
    if (bit > SIGHT) break;
    stretch->positions[(done + i) % RING] = base + start;
    stretch->carries[(done + i) % RING] = empty;
    start = bit;
    empty = empty_after;
  }
  stretch->position = base + start;
  stretch->done = done + i;
  stretch->running[0] = empty;
}

HELPER Decoder decoder_at(global uchar* arena, const Progression* row, global const Scan* scan, local const Tables* tables, uint position) {
  return (Decoder){AT(uint, row->data), tables, scan->first, scan->last, scan->shift, position, 0};
}

HELPER uint blocks_to_skim(global const Scan* scan, local const Stretch* stretch) {
  return stretch->position > 8 * scan->end ? 0 : min((uint)STRETCH, scan->blocks - stretch->done);
}

// Returns whether the scan may still end with its last block and less than a byte of padding.
HELPER bool skim(Decoder d, global const Scan* scan, local Stretch* stretch) {
  const uint most = blocks_to_skim(scan, stretch), end = 8 * scan->end;
  if (d.first == 0) skim_dc(d, scan->is_refining, stretch, most);
  else if (scan->is_refining) skim_ac(d, true, stretch, most);
  else skim_ac(d, false, stretch, most);
  if (stretch->done < scan->blocks) return stretch->position <= end;
  return end - stretch->position < 8 && (d.first == 0 || stretch->running[0] == 0);
}

// The items that run in step with the skimming one stay out of it.
HELPER void decode_blocks(global uchar* arena, const Progression* row, global const Scan* scan, local const Tables* tables, local const Stretch* stretch) {
  FOR_EACH(i, STRETCH + stretch->end_due - stretch->first_due) {
    if (i >= STRETCH) {
      const uint number = stretch->first_due + i - STRETCH, slot = number % RING;
      Decoder d = decoder_at(arena, row, scan, tables, stretch->positions[slot]);
      d.carry = stretch->carries[slot];
      global short* block = block_of(arena, row, scan, number);
      if (!decode_block(&d, scan->is_refining, stretch->codes[slot], stretch->nonzero[slot], block)) atomic_or(AT(uint, row->doubt), 1);
    }
  }
}

// Each round but the last skims a whole stretch or half the sight, and none starts past the data.
HELPER void decode_scan(global uchar* arena, const Progression* row, global const Scan* scan, local const Tables* tables, local Stretch* stretch) {
  bool again;
  do {
    FOR_EACH(once, 1) {
      stretch->first_due = stretch->end_due;
      stretch->end_due = stretch->done;
    }
    FOR_EACH(bit, scan->first == 0 || blocks_to_skim(scan, stretch) == 0 ? 0 : SIGHT) {
      foresee_symbol(decoder_at(arena, row, scan, tables, stretch->position + bit), stretch, bit);
    }
    FOR_EACH(i, blocks_to_skim(scan, stretch)) {
      stretch->codes[(stretch->done + i) % RING] = scan->code_of[(stretch->done + i) % scan->per_mcu];
      if (scan->first != 0 && scan->is_refining) foresee_block(scan, block_of(arena, row, scan, stretch->done + i), stretch, i);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    FOR_EACH(once, 1) {
      if (!skim(decoder_at(arena, row, scan, tables, stretch->position), scan, stretch)) atomic_or(AT(uint, row->doubt), 1);
    }
    decode_blocks(arena, row, scan, tables, stretch);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    // PoCL 3 miscompiles this loop if its end does more, or if code follows it.
    again = stretch->done != stretch->end_due;
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (again);
}

KERNEL(jpeg_progressive) {
  local Tables tables;
  local Stretch stretch;
  FIND_ROW(Progression);
  FOR_EACH(i, OVERSHOOT) {
    stretch.lengths[SIGHT + i] = 1;
    stretch.skips[SIGHT + i] = ENDS_BAND;
  }
  for (uint number = AT(uint, row.borders)[group]; number < AT(uint, row.borders)[group + 1]; number++) {
    global const Scan* scan = AT(Scan, row.data) + number;
    FOR_EACH(once, 1) {
      stretch.position = 8 * scan->start;
      stretch.done = stretch.end_due = 0;
      stretch.running[0] = stretch.running[1] = stretch.running[2] = 0;
    }
    load_tables(arena, row.data + scan->codes, scan->code_count, &tables);
    decode_scan(arena, &row, scan, &tables, &stretch);
  }
}
