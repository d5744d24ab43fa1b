// Decodes the pieces of a scan in parallel. Huffman codes synchronise themselves: a decoder that
// starts a piece in a wrong state soon falls into step with the true one. So every piece is decoded
// from a guess, and then again from the state in which its neighbour ended, until nothing changes.
//
// For each piece, `states` holds the states at its two borders, and `sums` its finished blocks and
// the DC differences of each component. jpeg_settle turns those into sums over all earlier pieces
// of the restart interval.

// A stream that needs more rounds than this to fall into step is quicker on the host.
#define MOST_REPAIRS 512

typedef struct {
  uint4 sums[PIECES_PER_GROUP];
  uint entries[PIECES_PER_GROUP], exits[PIECES_PER_GROUP];
  uchar is_stale[PIECES_PER_GROUP], starts_interval[PIECES_PER_GROUP];
  uint any_stale;
} Pieces;

HELPER bool starts_interval(global const uint2* pieces, uint piece) {
  return piece == 0 || pieces[piece].y != pieces[piece - 1].y;
}

HELPER void add_symbol(uint4* sums, const Symbol* symbol) {
  const uint difference = symbol->index == 0 ? symbol->value : 0;
  sums->x += symbol->component == 0 ? difference : 0;
  sums->y += symbol->component == 1 ? difference : 0;
  sums->z += symbol->component == 2 ? difference : 0;
  sums->w += symbol->ends_block;
}

HELPER void skim(global uchar* arena, const Scan* scan, local const Tables* tables, local Pieces* own, uint first, int i) {
  global const uint2* piece = AT(uint2, scan->pieces) + first + i;
  const uint end = 8 * piece[1].x;
  Decoder decoder = decoder_at(AT(uint, scan->data), 8 * piece[0].x, own->entries[i]);
  uint4 sums = 0;
  while (decoder.position < end) {
    const Symbol symbol = next_symbol(&decoder, scan, tables);
    add_symbol(&sums, &symbol);
  }
  own->exits[i] = state_past(&decoder, end);
  own->sums[i] = sums;
}

// Decodes stale pieces until each starts as the one before it ends. Each round puts at least one
// more piece right, so it ends. Returns the number of rounds in which there was a change.
HELPER int converge(global uchar* arena, const Scan* scan, local const Tables* tables, local Pieces* own, uint first, int count, uint incoming) {
  int rounds = -1;
  bool again;
  do {
    FOR_EACH(i, count) {
      if (own->is_stale[i]) skim(arena, scan, tables, own, first, i);
    }
    if (ITEM == 0) own->any_stale = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH(i, count) {
      const uint entry = own->starts_interval[i] ? 0 : i == 0 ? incoming : own->exits[i - 1];
      own->is_stale[i] = entry != own->entries[i];
      own->entries[i] = entry;
      if (own->is_stale[i]) atomic_or(&own->any_stale, 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    again = own->any_stale;
    barrier(CLK_LOCAL_MEM_FENCE);
    rounds++;
  } while (again);
  return rounds;
}

// Brings each group's pieces into step with each other.
KERNEL(jpeg_synchronise) {
  local Tables tables;
  local Pieces own;
  FIND_ROW(Scan);
  const int lead_in = group == 0 ? 0 : LEAD_IN;
  const int first = group * (PIECES_PER_GROUP - LEAD_IN) - lead_in;
  const int count = min(PIECES_PER_GROUP - LEAD_IN + lead_in, *AT(int, row.piece_count) - first);
  FOR_EACH(i, count) {
    own.entries[i] = 0;
    own.is_stale[i] = true;
    own.starts_interval[i] = starts_interval(AT(uint2, row.pieces), first + i);
  }
  load_tables(arena, row.codes, 2 * row.components, &tables);
  converge(arena, &row, &tables, &own, first, count, 0);
  FOR_EACH(i, count) {
    if (i < lead_in) continue;
    AT(uint2, row.states)[first + i] = (uint2)(own.entries[i], own.exits[i]);
    AT(uint4, row.sums)[first + i] = own.sums[i];
  }
}

// One group walks the whole scan. It mends the rare border at which a lead-in was too short.
KERNEL(jpeg_settle) {
  local Tables tables;
  local Pieces own;
  FIND_ROW(Scan);
  load_tables(arena, row.codes, 2 * row.components, &tables);
  const int total = *AT(int, row.piece_count);
  uint incoming = 0;
  uint4 running = 0;
  int repairs = 0;
  for (int first = 0; first < total && repairs <= MOST_REPAIRS; first += PIECES_PER_GROUP) {
    const int count = min(PIECES_PER_GROUP, total - first);
    FOR_EACH(i, count) {
      const uint2 states = AT(uint2, row.states)[first + i];
      own.entries[i] = states.x;
      own.exits[i] = states.y;
      own.sums[i] = AT(uint4, row.sums)[first + i];
      own.is_stale[i] = false;
      own.starts_interval[i] = starts_interval(AT(uint2, row.pieces), first + i);
    }
    repairs += converge(arena, &row, &tables, &own, first, count, incoming);
    incoming = own.exits[count - 1];
    for (int i = 0; i < (ITEM == 0 ? count : 0); i++) {
      const uint4 before = own.starts_interval[i] ? (uint4)0 : running;
      running = before + own.sums[i];
      own.sums[i] = before;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH(i, count) {
      AT(uint2, row.states)[first + i] = (uint2)(own.entries[i], own.exits[i]);
      AT(uint4, row.sums)[first + i] = own.sums[i];
    }
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (ITEM == 0 && repairs > MOST_REPAIRS) {
    *AT(uint, row.doubt) = 1;
    *AT(int, row.piece_count) = 0;
  }
}

// Writes a piece's coefficients, and returns whether libjpeg would have read them in the same way.
HELPER bool write_piece(global uchar* arena, const Scan* scan, local const Tables* tables, uint number) {
  global const uint2* piece = AT(uint2, scan->pieces) + number;
  const uint end = 8 * piece[1].x;
  Decoder decoder = decoder_at(AT(uint, scan->data), 8 * piece[0].x, AT(uint2, scan->states)[number].x);
  uint4 sums = AT(uint4, scan->sums)[number];
  const uint first_mcu = piece[0].y * scan->mcus_per_interval;
  const uint blocks = min(scan->mcus_per_interval, scan->mcus - first_mcu) * scan->blocks_per_mcu;
  uint mcu = first_mcu + sums.w / scan->blocks_per_mcu;

  bool is_sound = true;
  while (decoder.position < end && sums.w < blocks) {
    const uint block = decoder.block;
    const Symbol symbol = next_symbol(&decoder, scan, tables);
    add_symbol(&sums, &symbol);
    const int dc = symbol.component == 0 ? sums.x : symbol.component == 1 ? sums.y : sums.z;
    is_sound &= symbol.is_valid && dc == (short)dc;
    if (block < scan->kept_per_mcu && (symbol.index == 0 || (symbol.has_value && symbol.index < 64))) {
      AT(short, scan->coefficients)[(mcu * scan->kept_per_mcu + block) * 64 + symbol.index] = symbol.index == 0 ? dc : symbol.value;
    }
    mcu += symbol.ends_block && decoder.block == 0;
  }
  // An interval ends with its last block, and less than a byte of padding.
  const bool ends_well = sums.w == blocks && decoder.index == 0 && end - decoder.position < 8;
  return is_sound && (piece[1].y == piece[0].y || ends_well);
}

KERNEL(jpeg_coefficients) {
  local Tables tables;
  FIND_ROW(Scan);
  load_tables(arena, row.codes, 2 * row.components, &tables);
  const int first = group * PIECES_PER_GROUP;
  FOR_EACH(i, min(PIECES_PER_GROUP, *AT(int, row.piece_count) - first)) {
    if (!write_piece(arena, &row, &tables, first + i)) atomic_or(AT(uint, row.doubt), 1);
  }
}
