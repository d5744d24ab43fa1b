MAP_PIXEL {
#pragma unroll
  for (int c = 0; c < IN_CHANNELS; c++) {
    const int if_above[] = {second, 0, max(first, 0), in[c], 0}, otherwise[] = {0, second, in[c], 0, in[c]};
    out[c] = in[c] > first ? if_above[TYPE] : otherwise[TYPE];
  }
}
