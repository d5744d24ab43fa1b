MAP_PIXEL {
#pragma unroll
  for (int c = 0; c < IN_CHANNELS; c++) out[c] = levels[in[c]];
}
