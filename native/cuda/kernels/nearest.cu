// Exact nearest neighbours. A thread takes a query, and a warp reads each tile of points together.
#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/pack.cuh"
#include "nearest_list.h"

namespace fprompt::cuda {
namespace {

constexpr int kTilePoints = 32;
static_assert(kPanelPoints % kTilePoints == 0);

__device__ void searchTile(const Nearest& c, int64_t query, int64_t firstPoint) {
  const int64_t offset = firstPoint % kPanelPoints;
  const float* column = c.panels + (firstPoint - offset) * c.width + offset;
  float sums[kTilePoints] = {};
  for (int64_t feature = 0; feature < c.width; feature++, column += kPanelPoints) {
    const float value = c.queryRows[query * c.width + feature];
#pragma unroll
    for (int first = 0; first < kTilePoints; first += kWidePack) {
      const auto points = Pack<kWidePack>::load(column + first);
#pragma unroll
      for (int i = 0; i < kWidePack; i++) sums[first + i] += (points.at[i] - value) * (points.at[i] - value);
    }
  }

  const float farthest = c.distances[(query + 1) * c.k - 1];
#pragma unroll
  for (int i = 0; i < kTilePoints; i++) {
    if (sums[i] < farthest) offer(c, query, firstPoint + i, sums[i]);
  }
}

}  // namespace

template <>
void kernel(const Nearest& c, Context& context) {
  forEach(context, c.queries, [=] __device__(int64_t query) {
    clearList(c, query);
    for (int64_t point = 0; point < c.points; point += kTilePoints) searchTile(c, query, point);
  });
}

}  // namespace fprompt::cuda
