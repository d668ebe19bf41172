// Bias and activation: inside a kernel of our own, or as a pass after a library's product.
#pragma once

#include "cuda/kernels/launch.cuh"

namespace fprompt::cuda {

// `position` counts from the start of any row, since the bias repeats a whole number of times in each.
__device__ inline float finished(const Epilogue& epilogue, float product, uint64_t position) {
  const float bias = epilogue.bias ? epilogue.bias[position % uint64_t(epilogue.biasLength)] : 0;
  return leaky(product + bias, epilogue.slope);
}

void applyEpilogue(Epilogue epilogue, float* values, int64_t count, Context& context);

}  // namespace fprompt::cuda
