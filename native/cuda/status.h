// Turns the runtime's return codes into exceptions.
#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace fprompt::cuda {

[[noreturn]] inline void fail(const char* call, const char* cause) {
  throw std::runtime_error(std::string(call) + " failed: " + cause + ".");
}

inline void check(cudaError_t status, const char* call) {
  if (status != cudaSuccess) fail(call, cudaGetErrorString(status));
}

}  // namespace fprompt::cuda
