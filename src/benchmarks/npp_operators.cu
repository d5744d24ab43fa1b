// NPP on the operators of `ocellus bench --parts operators`, and the card's copy bandwidth.
//
//   nvcc -O2 -std=c++17 npp_operators.cu -lnppif -lnppim -lnppig -lnppicc -lnppidei -lnppc -o npp_operators
//   ./npp_operators PICTURE.ppm
#include <npp.h>

#include <algorithm>

#include "timing.h"

// As many pixels as a batch of `bench` has, which is far more than the card's cache holds.
static const size_t BATCH_PIXELS = 48'000'000;
// Some of NPP's filters read beyond their image, and padding writes beyond it.
static const int MARGIN = 16;

struct Call {
  const Npp8u* in;
  Npp8u *out, *scratch;
  NppStreamContext context;
};

int main(int count, char** words) {
  MUST(count != 2);
  setlinebuf(stdout);
  const std::string ppm = contents(words[1]);
  NppiSize size;
  MUST(sscanf(ppm.c_str(), "P6 %d %d", &size.width, &size.height) != 2);
  const size_t pixels = (size_t)size.width * size.height;
  const int step = (3 * (size.width + 2 * MARGIN) | 511) + 1;
  const size_t room = (size_t)step * (size.height + 2 * MARGIN + 1);
  const NppiRect whole{0, 0, size.width, size.height};

  std::vector<NppStreamContext> streams(8);
  std::generate(streams.begin(), streams.end(), new_stream);
  Npp32u scratch_bytes;
  MUST(nppiFilterMedianGetBufferSize_8u_C3R_Ctx(size, {3, 3}, &scratch_bytes, streams[0]));
  std::vector<Call> calls(BATCH_PIXELS / pixels);
  for (Call& call : calls) {
    Npp8u* in = on_card(room) + (MARGIN + 1) * step;
    MUST(cudaMemcpy2D(in, step, ppm.data() + ppm.size() - 3 * pixels, 3 * size.width, 3 * size.width, size.height,
                      cudaMemcpyHostToDevice));
    call = {in, on_card(room), on_card(scratch_bytes + 1)};
  }

  // The better of one stream and of eight.
  const auto time = [&](const char* name, const std::function<NppStatus(const Call&)>& run) {
    double best = 0;
    for (size_t used : {(size_t)1, streams.size()}) {
      for (size_t i = 0; i < calls.size(); i++) calls[i].context = streams[i % used];
      const int rounds = 8;
      best = std::max(best, rounds * per_second([&] {
        for (size_t i = 0; i < rounds * calls.size(); i++) MUST(run(calls[i % calls.size()]));
        MUST(cudaDeviceSynchronize());
      }, 0.1));
    }
    printf("NPP %s: %.0f MP/s\n", name, best * calls.size() * pixels / 1e6);
  };

#define TIME(name, function, ...) time(name, [&](const Call& c) { return function(c.in, __VA_ARGS__, c.context); })
  const NppiBorderType edge = NPP_BORDER_REPLICATE;
  const Npp8u black[3] = {};
  const double affine[2][3] = {{0.9, 0.2, 0}, {-0.2, 0.9, 60}};
  const double perspective[3][3] = {{1, 0.1, 0}, {0, 1.1, 0}, {0, 0.0001, 1}};
  TIME("Gaussian 5x5", nppiFilterGaussBorder_8u_C3R_Ctx, step, size, {0, 0}, c.out, step, size, NPP_MASK_SIZE_5_X_5, edge);
  TIME("box 5x5", nppiFilterBoxBorder_8u_C3R_Ctx, step, size, {0, 0}, c.out, step, size, {5, 5}, {2, 2}, edge);
  TIME("box 5x5, no border", nppiFilterBox_8u_C3R_Ctx, step, c.out, step, size, {5, 5}, {2, 2});
  TIME("Gaussian 5x5, no border", nppiFilterGauss_8u_C3R_Ctx, step, c.out, step, size, NPP_MASK_SIZE_5_X_5);
  TIME("median 3x3, no border", nppiFilterMedian_8u_C3R_Ctx, step, c.out, step, size, {3, 3}, {1, 1}, c.scratch);
  TIME("erosion 3x3", nppiErode3x3Border_8u_C3R_Ctx, step, size, {0, 0}, c.out, step, size, edge);
  TIME("erosion 3x3, no border", nppiErode3x3_8u_C3R_Ctx, step, c.out, step, size);
  TIME("flip", nppiMirror_8u_C3R_Ctx, step, c.out, step, size, NPP_VERTICAL_AXIS);
  TIME("pad", nppiCopyConstBorder_8u_C3R_Ctx, step, size, c.out, step, {size.width + 16, size.height + 16}, 8, 8, black);
  TIME("affine warp", nppiWarpAffine_8u_C3R_Ctx, size, step, whole, c.out, step, whole, affine, NPPI_INTER_LINEAR);
  TIME("perspective warp", nppiWarpPerspective_8u_C3R_Ctx, size, step, whole, c.out, step, whole, perspective, NPPI_INTER_LINEAR);
  TIME("to gray", nppiRGBToGray_8u_C3C1R_Ctx, step, c.out, step, size);
  TIME("to HSV", nppiRGBToHSV_8u_C3R_Ctx, step, c.out, step, size);
  TIME("to Lab", nppiBGRToLab_8u_C3R_Ctx, step, c.out, step, size);
  TIME("to YCbCr", nppiRGBToYCbCr_8u_C3R_Ctx, step, c.out, step, size);
  TIME("from HSV", nppiHSVToRGB_8u_C3R_Ctx, step, c.out, step, size);
  TIME("from Lab", nppiLabToBGR_8u_C3R_Ctx, step, c.out, step, size);
  TIME("from YCbCr", nppiYCbCrToRGB_8u_C3R_Ctx, step, c.out, step, size);

  const size_t bytes = 1 << 30;
  unsigned char *from = on_card(bytes), *to = on_card(bytes);
  const double copies = per_second([&] {
    MUST(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice));
    MUST(cudaDeviceSynchronize());
  }, 0.5);
  printf("copy, read plus written: %.0f GB/s\n", 2 * copies * bytes / 1e9);
}
