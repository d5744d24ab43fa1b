// What a user's function sees.

typedef struct {
  int width, height, channels;
  global const uchar* pixels;
  uint stride;
  int depth;
} Image;

// Positions and channels outside the image are clamped, so no argument reads out of bounds.
static float sample_at(Image image, int x, int y, int c) {
  global const uchar* line = image.pixels + clamp(y, 0, image.height - 1) * image.stride;
  const int i = clamp(x, 0, image.width - 1) * image.channels + clamp(c, 0, image.channels - 1);
  switch (image.depth) {
    case 0: return line[i];
    case 1: return ((global const ushort*)line)[i];
    case 2: return ((global const short*)line)[i];
    default: return ((global const float*)line)[i];
  }
}
