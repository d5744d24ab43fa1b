MAP_PIXEL {
#pragma unroll
  for (int c = 0; c < IN_CHANNELS; c++) {
    const float value = fma((float)in[c], as_float(first), as_float(second));
#if TO_FLOAT
    out[c] = isnan(value) ? as_float(0x7fc00000) : value;  // devices differ in the bits of a NaN
#else
    out[c] = SATURATE(OUT, convert_int_sat_rte(value));
#endif
  }
}
