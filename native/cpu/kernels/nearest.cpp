// Exact nearest neighbours. Distances are sums of squared differences, so that equal rows tie exactly.
#include "cpu/kernels/simd.h"
#include "nearest_list.h"

namespace fprompt::cpu {
namespace {

// A tile of queries by points stays in registers, and a task's queries share each panel while it is cached.
constexpr int kTileQueries = 4, kTileVectors = kRegisters / 8;
constexpr int64_t kTaskQueries = 32;

SHARED Vector smaller(Vector a, Vector b) { return a < b ? a : b; }

template <int queries>
SHARED void searchTile(const Nearest& c, int64_t firstQuery, int64_t firstPoint) {
  const int64_t offset = firstPoint % kPanelPoints;
  const float* column = c.panels + (firstPoint - offset) * c.width + offset;
  const float* rows = c.queryRows + firstQuery * c.width;
  Vector sums[queries][kTileVectors] = {};
  for (int64_t feature = 0; feature < c.width; feature++, column += kPanelPoints) {
#pragma GCC unroll 4
    for (int q = 0; q < queries; q++) {
#pragma GCC unroll 4
      for (int v = 0; v < kTileVectors; v++) {
        const Vector difference = load(column + v * kLanes) - splat(rows[q * c.width + feature]);
        sums[q][v] += difference * difference;
      }
    }
  }

#pragma GCC unroll 4
  for (int q = 0; q < queries; q++) {
    Vector least = sums[q][0];
#pragma GCC unroll 4
    for (int v = 1; v < kTileVectors; v++) least = smaller(least, sums[q][v]);
    const float closest = acrossLanes(least, [](Vector a, Vector b) { return smaller(a, b); })[0];
    if (closest >= c.distances[(firstQuery + q + 1) * c.k - 1]) continue;

    float distances[kTileVectors * kLanes];
#pragma GCC unroll 4
    for (int v = 0; v < kTileVectors; v++) store(distances + v * kLanes, sums[q][v]);
    for (int i = 0; i < kTileVectors * kLanes; i++) offer(c, firstQuery + q, firstPoint + i, distances[i]);
  }
}

}  // namespace

template <>
void kernel<kIsa>(const Nearest& c, const Workers& workers) {
  workers.forEach(divideUp(c.queries, kTaskQueries), [&](int64_t task) {
    const int64_t begin = task * kTaskQueries, end = lesser(c.queries, begin + kTaskQueries);
    for (int64_t query = begin; query < end; query++) clearList(c, query);
    for (int64_t point = 0; point < c.points; point += kTileVectors * kLanes) {
      int64_t query = begin;
      for (; query + kTileQueries <= end; query += kTileQueries) searchTile<kTileQueries>(c, query, point);
      for (; query < end; query++) searchTile<1>(c, query, point);
    }
  });
}

}  // namespace fprompt::cpu
