MAP_PIXEL {
  const int indices[] = {INDICES};
#pragma unroll
  for (int c = 0; c < OUT_CHANNELS; c++) out[c] = in[indices[c]];
}
