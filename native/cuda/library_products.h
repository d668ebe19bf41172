// The products that NVIDIA's libraries compute. Each needs a non-empty product, and leaves the epilogue out.
#pragma once

#include "cuda/context.h"

namespace fprompt::cuda {

// out[piece] = the product over positions first + piece * depth ... + depth - 1 of the inner axis
void blasProducts(const Gemm& command, int64_t first, int64_t depth, int64_t pieces, float* out,
                  Context& context);

void cusparseProduct(const Spmm& command, Context& context);

}  // namespace fprompt::cuda
