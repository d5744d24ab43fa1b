// What the benchmarks of NVIDIA's libraries share.
#include <npp.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <sstream>
#include <string>
#include <vector>

#define MUST(call)                                       \
  if (int status = (call)) {                             \
    fprintf(stderr, "%s gave %d\n", #call, status);      \
    exit(1);                                             \
  }

static std::string contents(const char* path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

static unsigned char* on_card(size_t bytes) {
  unsigned char* memory;
  MUST(cudaMalloc(&memory, bytes));
  return memory;
}

// How often a second the work can be done, after once to warm up.
static double per_second(const std::function<void()>& work, double seconds = 1) {
  using Clock = std::chrono::steady_clock;
  work();
  const auto start = Clock::now();
  std::chrono::duration<double> spent{};
  int count = 0;
  for (; spent.count() < seconds; spent = Clock::now() - start, count++) work();
  return count / spent.count();
}

static NppStreamContext new_stream() {
  cudaDeviceProp card;
  MUST(cudaGetDeviceProperties(&card, 0));
  NppStreamContext context{};
  MUST(cudaStreamCreate(&context.hStream));
  context.nMultiProcessorCount = card.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = card.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = card.maxThreadsPerBlock;
  context.nSharedMemPerBlock = card.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = card.major;
  context.nCudaDevAttrComputeCapabilityMinor = card.minor;
  return context;
}
