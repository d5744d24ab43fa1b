// OpenCL lets a quotient or a root be off by a few bits, and fuses products with sums at will. These
// round as Java does, unless a number that is not 0 lies outside 2^-90 to 2^90.
#pragma OPENCL FP_CONTRACT OFF

HELPER float neighbour(float value, int step) { return as_float(as_int(value) + step); }

// The divisor is positive.
HELPER float quotient(float a, float b) {
  const float size = fabs(a), inverse = 1 / b, rough = size * inverse;
  const float near = fma(fma(-rough, b, size), inverse, rough), rest = fma(-near, b, size);
  const float other = neighbour(near, rest < 0 ? -1 : 1);
  return copysign(fabs(fma(-other, b, size)) < fabs(rest) ? other : near, a);
}

// A root is right if the value lies between its products with its two neighbours.
HELPER float root(float value) {
  const float rough = sqrt(value), near = fma(fma(-rough, rough, value), 0.5f / rough, rough);
  const float below = neighbour(near, -1), above = neighbour(near, 1);
  return value == 0 ? 0 : fma(-near, below, value) <= 0 ? below : fma(-near, above, value) > 0 ? above : near;
}

// A work-group's sum of longs, in two words that start as 0. It may reach 2^47.
HELPER void add_to(local uint* sum, long value) {
  atomic_add(sum, (uint)value & 0xffff);
  atomic_add(sum + 1, (uint)(value >> 16));
}

HELPER long sum_at(local const uint* sum) { return (long)(int)sum[1] * 0x10000 + sum[0]; }
