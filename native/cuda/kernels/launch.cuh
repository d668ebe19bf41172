// How kernels are launched, and how a warp's lanes share work.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <bit>

#include "cuda/context.h"

namespace fprompt::cuda {

inline constexpr int kWarp = 32, kBlock = 256;

SHARED int64_t divideUp(int64_t count, int64_t size) { return (count + size - 1) / size; }

// The least power of two that covers `count`, but no more than `most`.
inline int lanesFor(int64_t count, int most = kWarp) {
  return int(std::bit_ceil(uint64_t(std::min<int64_t>(count, most))));
}

// Every kernel starts here.
template <class... Parameters, class... Arguments>
void launch(Context& context, void (*function)(Parameters...), int64_t blocks, int threads,
            const Arguments&... arguments) {
  if (blocks == 0) return;
  if (blocks > INT32_MAX) fail("A kernel launch", "the tensor is too large");
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(unsigned(blocks));
  config.blockDim = dim3(unsigned(threads));
  config.stream = context.stream();
  check(cudaLaunchKernelEx(&config, function, arguments...), "A kernel launch");
}

__device__ inline int64_t threadInGrid() { return int64_t(blockIdx.x) * blockDim.x + threadIdx.x; }

template <class Body>
__global__ void runItems(int64_t count, Body body) {
  if (const int64_t i = threadInGrid(); i < count) body(i);
}

// body(i) for every i below count, each on a thread of its own.
template <class Body>
void forEach(Context& context, int64_t count, const Body& body) {
  launch(context, runItems<Body>, divideUp(count, kBlock), kBlock, count, body);
}

// Neighbouring lanes that work on one item. All of them must reach each of its reductions.
struct Team {
  int lane, size;
  unsigned mask;

  // Combines the lanes that lie a multiple of `spacing` apart, in a fixed order. Each gets the result.
  template <class T, class Combine>
  __device__ T reduce(T value, Combine combine, int spacing = 1) const {
    for (int offset = size / 2; offset >= spacing; offset /= 2) {
      value = combine(value, __shfl_xor_sync(mask, value, offset));
    }
    return value;
  }

  template <class T>
  __device__ T sum(T value, int spacing = 1) const {
    return reduce(value, [](T a, T b) { return a + b; }, spacing);
  }

  __device__ float largest(float value) const {
    return reduce(value, [](float a, float b) { return fmaxf(a, b); });
  }
};

template <class Body>
__global__ void runTeams(int64_t count, int sizeLog2, Body body) {
  const int size = 1 << sizeLog2, lane = threadIdx.x & (size - 1);
  const unsigned mask = ~0u >> (kWarp - size) << (threadIdx.x % kWarp - lane);
  if (const int64_t i = threadInGrid() >> sizeLog2; i < count) body(i, Team{lane, size, mask});
}

// body(i, team) for every i below count. The team's size is a power of two, up to a warp.
template <class Body>
void forEachTeam(Context& context, int64_t count, int size, const Body& body) {
  launch(context, runTeams<Body>, divideUp(count * size, kBlock), kBlock, count,
         std::countr_zero(unsigned(size)), body);
}

}  // namespace fprompt::cuda
