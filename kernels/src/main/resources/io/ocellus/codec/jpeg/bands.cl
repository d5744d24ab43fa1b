// Decodes one block of a progressive scan, from a known state.

typedef struct {
  global const uint* data;
  local const Tables* tables;
  uint first, last, shift;
  uint position;  // in bits
  int carry;      // the DC value of the block before, or how many blocks have no new coefficient
} Decoder;

typedef struct {
  uint window, length, zeros, size;  // the length is 0 for an invalid code
} Symbol;

HELPER uint window_of(const Decoder* d) {
  global const uint* at = d->data + d->position / 32;
  return (uint)((upsample(big_endian(at[0]), big_endian(at[1])) << (d->position & 31)) >> 32);
}

HELPER uint next_bit(Decoder* d) {
  const uint bit = window_of(d) >> 31;
  d->position++;
  return bit;
}

HELPER Symbol next_symbol(Decoder* d, uint code) {
  const uint window = window_of(d), entry = look_up(d->tables, code, window);
  d->position += (entry >> 8) + (entry & 15);
  return (Symbol){window, entry >> 8, (entry >> 4) & 15, entry & 15};
}

HELPER int value_of(const Symbol* s) { return signed_value(bits_after(s->window, s->length, s->size), s->size); }

HELPER bool ends_band(const Symbol* s) { return s->size == 0 && s->zeros < 15; }

HELPER void start_empty_run(Decoder* d, const Symbol* s) {
  d->carry = (1 << s->zeros) + bits_after(s->window, s->length, s->zeros);
  d->position += s->zeros;
}

// The four kinds of scan. Each returns whether libjpeg would read the block in the same way.

HELPER bool first_dc(Decoder* d, uint code, global short* block) {
  const Symbol symbol = next_symbol(d, code);
  const int value = (uint)d->carry + value_of(&symbol);
  block[0] = (uint)value << d->shift;
  return symbol.length != 0 && abs(value) < 32768u >> d->shift;
}

HELPER bool refine_dc(Decoder* d, global short* block) {
  block[0] |= next_bit(d) << d->shift;
  return true;
}

HELPER bool first_ac(Decoder* d, global short* block) {
  for (uint index = d->first; index <= d->last && d->carry == 0; index++) {
    const Symbol symbol = next_symbol(d, 0);
    if (ends_band(&symbol)) {
      if (symbol.length == 0) return false;
      start_empty_run(d, &symbol);
    } else {
      index += symbol.zeros;
      if (index > d->last || symbol.size + d->shift > 14) return false;
      block[index] = value_of(&symbol) * (1 << d->shift);
    }
  }
  return true;
}

// Each of these coefficients, which are not zero, has one more bit.
HELPER void correct(Decoder* d, ulong which, global short* block) {
  for (; which != 0; which &= which - 1) {
    const int index = 63 - clz(which & -which), step = next_bit(d) << d->shift;
    block[index] += block[index] > 0 ? step : -step;
  }
}

HELPER bool refine_ac(Decoder* d, ulong nonzero, global short* block) {
  ulong ahead = (~0UL << d->first) & (~0UL >> (63 - d->last));
  while (ahead != 0 && d->carry == 0) {
    const Symbol symbol = next_symbol(d, 0);
    if (ends_band(&symbol)) {
      if (symbol.length == 0) return false;
      start_empty_run(d, &symbol);
    } else {
      ulong zeros = ahead & ~nonzero;
      for (uint i = 0; i < symbol.zeros; i++) zeros &= zeros - 1;
      if (zeros == 0 || symbol.size > 1) return false;
      const ulong passed = zeros ^ (zeros - 1);
      correct(d, nonzero & ahead & passed, block);
      block[63 - clz(passed)] = value_of(&symbol) * (1 << d->shift);
      ahead &= ~passed;
    }
  }
  correct(d, nonzero & ahead, block);
  return true;
}

HELPER bool decode_block(Decoder* d, bool is_refining, uint code, ulong nonzero, global short* block) {
  if (d->first == 0) return is_refining ? refine_dc(d, block) : first_dc(d, code, block);
  return is_refining ? refine_ac(d, nonzero, block) : first_ac(d, block);
}
