// Dense products, through cuBLAS.
#include "cuda/kernels/epilogue.cuh"
#include "cuda/library_products.h"

namespace fprompt::cuda {
namespace {

// A weight's gradient is a small matrix that sums over every node. Cut into pieces of this depth, it
// fills the GPU, and its rounding error does not grow with the graph.
constexpr int64_t kPieceDepth = 512;

// Pieces grow deeper where their results would take more floats than this.
constexpr int64_t kMostPartialFloats = 1 << 24;

void multiply(const Gemm& c, Context& context) {
  const int64_t size = c.m * c.n;
  const int64_t depth = kPieceDepth * divideUp(divideUp(c.k, kPieceDepth) * size, kMostPartialFloats);
  if (c.k < 4 * depth) return blasProducts(c, 0, c.k, 1, c.out, context);

  const int64_t whole = c.k / depth, rest = c.k % depth, pieces = divideUp(c.k, depth);
  const Owned<float> partial = context.scratch<float>(pieces * size);
  blasProducts(c, 0, depth, whole, partial.get(), context);
  if (rest > 0) blasProducts(c, whole * depth, rest, 1, partial.get() + whole * size, context);
  kernel(Sum{1, pieces, size, 1, partial.get(), c.out}, context);
}

}  // namespace

void applyEpilogue(Epilogue epilogue, float* values, int64_t count, Context& context) {
  if (!epilogue.bias && epilogue.slope == 1) return;
  forEach(context, count, [=] __device__(int64_t i) { values[i] = finished(epilogue, values[i], i); });
}

template <>
void kernel(const Gemm& c, Context& context) {
  if (c.m == 0 || c.n == 0) return;
  if (c.k == 0) {
    context.zero(c.out, c.m * c.n);
  } else {
    multiply(c, context);
  }
  applyEpilogue(c.epilogue, c.out, c.m * c.n, context);
}

}  // namespace fprompt::cuda
