// Otsu's threshold and equalisation. Both need doubles to match OpenCV, so a device without them
// leaves the row to the host.

#pragma OPENCL FP_CONTRACT OFF

typedef struct {
  uint counts, levels, doubt, is_otsu;
} Levels;

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

HELPER void otsu(global const int* counts, int pixels, global uchar* levels) {
  long total = 0;
  for (int level = 0; level < 256; level++) total += (long)level * counts[level];
  const double share = 1.0 / pixels, mean = share * total;
  double lower = 0, lower_mean = 0, best = 0;
  int threshold = 0;
  for (int level = 0; level < 256; level++) {
    const double here = counts[level] * share;
    lower_mean *= lower;
    lower += here;
    const double upper = 1 - lower;
    if (min(lower, upper) < FLT_EPSILON || max(lower, upper) > 1.0 - FLT_EPSILON) continue;
    lower_mean = (lower_mean + level * here) / lower;
    const double gap = lower_mean - (mean - lower * lower_mean) / upper;
    if (lower * upper * gap * gap > best) {
      best = lower * upper * gap * gap;
      threshold = level;
    }
  }
  for (int level = 0; level < 256; level++) levels[level] = level > threshold ? 255 : 0;
}

HELPER void equalize(global const int* counts, int pixels, global uchar* levels) {
  int darkest = 0;
  for (int level = 255; level >= 0; level--) darkest = counts[level] > 0 ? counts[level] : darkest;
  // A float division need not be correctly rounded. The barrier of `volatile` keeps this one double.
  volatile const double rest = (float)(pixels - darkest);
  const float scale = (float)(255.0 / rest);
  for (int level = 0, sum = -darkest; level < 256; level++) {
    sum += counts[level];
    levels[level] = darkest == pixels ? level : convert_uchar_sat_rte(sum * scale);
  }
}
#endif

KERNEL(levels) {
  FIND_ROW(Levels);
  if (ITEM > 0) return;
#ifdef cl_khr_fp64
  int pixels = 0;
  for (int level = 0; level < 256; level++) pixels += AT(int, row.counts)[level];
  if (row.is_otsu) {
    otsu(AT(int, row.counts), pixels, AT(uchar, row.levels));
  } else {
    equalize(AT(int, row.counts), pixels, AT(uchar, row.levels));
  }
  *AT(uint, row.doubt) = 0;
#else
  *AT(uint, row.doubt) = 1;
#endif
}
