// Takes the place of NVIDIA's header of this name, so that a host compiler accepts the .cu files as they are.
#pragma once

#include <cuda_runtime_api.h>

#include <cmath>
#include <cstring>

#include "emulator.h"

// Blocks run one after another, so they can all use the same memory.
#undef __shared__
#define __shared__ static

using emulator::blockDim, emulator::blockIdx, emulator::gridDim, emulator::threadIdx;

inline void __stwb(float4* to, float4 value) { *to = value; }

inline void __syncthreads() { emulator::waitForBlock(); }

template <class T>
T __shfl_sync(unsigned mask, T value, int sourceLane) {
  static_assert(sizeof(T) <= sizeof(uint64_t));
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  bits = emulator::exchange(mask, bits, sourceLane % emulator::kWarpSize);
  std::memcpy(&value, &bits, sizeof(T));
  return value;
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int laneMask) {
  return __shfl_sync(mask, value, int(threadIdx.x) ^ laneMask);
}

inline void __syncwarp(unsigned mask = ~0u) { __shfl_xor_sync(mask, 0, 0); }

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               Arguments&&... arguments) {
  static_assert((sizeof(Parameters) + ... + 0) <= 4096, "A kernel takes 4 kB of parameters at most.");
  // As on a GPU, a graph keeps the arguments as they are now.
  return emulator::enqueue(config->stream, [=, config = *config] {
    return emulator::launch(config, [&] { kernel(arguments...); });
  });
}
