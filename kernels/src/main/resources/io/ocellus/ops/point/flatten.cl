MAP_PIXEL {
  const uint alpha = IN_CHANNELS == 4 ? in[IN_CHANNELS - 1] : 255;
#pragma unroll
  for (int c = 0; c < OUT_CHANNELS; c++) {
    out[c] = IN_CHANNELS == 4 ? (in[c] * alpha + first * (255 - alpha) + 127) / 255 : in[c];
  }
}
