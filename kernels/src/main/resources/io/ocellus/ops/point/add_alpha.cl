MAP_PIXEL {
  for (int c = 0; c < 4; c++) out[c] = c < IN_CHANNELS ? in[c] : 255;
}
