MAP_PIXEL {
  out[0] = IN_CHANNELS == 1 ? in[0] : (3735 * in[0] + 19235 * in[1] + 9798 * in[2] + 16384) >> 15;
}
