// Products with a CSR matrix, through cuSPARSE or row by row, and its degrees.
#include "cuda/kernels/epilogue.cuh"
#include "cuda/kernels/pattern.cuh"
#include "cuda/library_products.h"

namespace fprompt::cuda {
namespace {

template <int size>
void multiplyRows(const Spmm& c, Context& context) {
  const auto term = [=] __device__(int64_t, int64_t entry, int64_t column) {
    return Pack<size>::load(c.x + c.pattern.column[entry] * c.width + column) * c.values[entry];
  };
  const auto finish = [=] __device__(int64_t row, int64_t column, Pack<size> total) {
    const auto value = [&](int i) { return finished(c.epilogue, total.at[i], column + i); };
    Pack<size>::of(value).store(c.out + row * c.width + column);
  };
  sumRows<size>(context, c.pattern, c.width, term, finish);
}

}  // namespace

template <>
void kernel(const Spmm& c, Context& context) {
  if (c.pattern.rows == 0 || c.width == 0) return;
  if (context.sparse() && c.pattern.entries > 0) {
    cusparseProduct(c, context);
    applyEpilogue(c.epilogue, c.out, c.pattern.rows * c.width, context);
  } else if (c.width % kWidePack == 0) {
    multiplyRows<kWidePack>(c, context);
  } else {
    multiplyRows<1>(c, context);
  }
}

template <>
void kernel(const EdgeDot& c, Context& context) {
  // Few lanes to an entry, since each of them searches for its row.
  forEachTeam(context, c.pattern.entries, lanesFor(c.width / 8), [=] __device__(int64_t entry, Team team) {
    const float* left = c.left + rowOf(c.pattern, entry) * c.width;
    const float* right = c.right + c.pattern.column[entry] * c.width;
    float share = 0;
    for (int64_t k = team.lane; k < c.width; k += team.size) share += left[k] * right[k];
    const float total = team.sum(share);
    if (team.lane == 0) c.out[entry] = total;
  });
}

template <>
void kernel(const Degrees& c, Context& context) {
  const auto term = [=] __device__(int64_t row, int64_t entry, int64_t) {
    return Pack<1>{c.pattern.column[entry] == row ? 0 : c.values[entry]};
  };
  const auto finish = [=] __device__(int64_t row, int64_t, Pack<1> total) {
    c.out[row] = c.selfWeight + total.at[0];
  };
  sumRows<1>(context, c.pattern, 1, term, finish);
}

}  // namespace fprompt::cuda
