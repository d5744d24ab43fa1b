MAP_PIXEL {
  out[0] = IN_CHANNELS == 1 ? in[0] : (7471 * in[0] + 38470 * in[1] + 19595 * in[2] + 32768) >> 16;
}
