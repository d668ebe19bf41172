// Rows of a table, looked up by position. An output row stays in registers while its cells stream by.
#include "cpu/kernels/simd.h"

namespace fprompt::cpu {
namespace {

constexpr int kStripVectors = 10;

// Calls body(first, vectors) for each strip of a row of this width.
template <class Body>
SHARED void forStrips(int64_t width, const Body& body) {
  for (int64_t first = 0; first < width; first += kStripVectors * kLanes) {
    withConstant<kStripVectors>(divideUp(width - first, kLanes), [&](auto vectors) { body(first, vectors); });
  }
}

template <int vectors>
void readStrip(const Interpolate c, int64_t first, int64_t begin, int64_t end) {
  for (int64_t row = begin; row < end; row++) {
    Vector total[vectors] = {};
    for (int64_t column = 0; column < c.positions.columns; column++) {
      const Place place = placeOf(c.positions, row, column);
      if (place.row < 0) continue;
      const float* low = c.table + place.row * c.width + first;
#pragma GCC unroll 10
      for (int v = 0; v < vectors; v++) total[v] += (1 - place.share) * load(low + v * kLanes);
      if (place.share == 0) continue;
#pragma GCC unroll 10
      for (int v = 0; v < vectors; v++) total[v] += place.share * load(low + c.width + v * kLanes);
    }
#pragma GCC unroll 10
    for (int v = 0; v < vectors; v++) {
      const int64_t at = first + v * kLanes;
      store(c.out + row * c.width + at, total[v], v + 1 < vectors ? kLanes : c.width - at);
    }
  }
}

template <int vectors>
SHARED void addScaled(float* to, const float* from, float scale, int64_t length) {
#pragma GCC unroll 10
  for (int v = 0; v < vectors; v++) {
    const int at = v * kLanes;
    store(to + at, load(to + at) + scale * load(from + at), v + 1 < vectors ? kLanes : length - at);
  }
}

template <int vectors>
void spreadStrip(const InterpolateGradient c, int64_t first, int64_t begin, int64_t end) {
  for (int64_t row = 0; row < c.positions.rows; row++) {
    const float* gradient = c.gradient + row * c.width + first;
    for (int64_t column = begin; column < end; column++) {
      const Place place = placeOf(c.positions, row, column);
      if (place.row < 0) continue;
      float* low = c.ofTable + place.row * c.width + first;
      addScaled<vectors>(low, gradient, 1 - place.share, c.width - first);
      if (place.share != 0) addScaled<vectors>(low + c.width, gradient, place.share, c.width - first);
    }
  }
}

}  // namespace

template <>
void kernel<kIsa>(const Interpolate& c, const Workers& workers) {
  const int64_t cost = c.positions.columns * (c.width + 4 * kLanes) / 4;
  workers.forRanges(c.positions.rows, cost, [&](int64_t begin, int64_t end) {
    forStrips(c.width, [&](int64_t first, auto vectors) { readStrip<vectors>(c, first, begin, end); });
  });
}

// A column's table rows are its own, so columns can go side by side with no atomics.
template <>
void kernel<kIsa>(const InterpolateGradient& c, const Workers& workers) {
  const int64_t cost = c.positions.rows * (c.width + 4 * kLanes) / 16;
  workers.forRanges(c.positions.columns, cost, [&](int64_t begin, int64_t end) {
    forStrips(c.width, [&](int64_t first, auto vectors) { spreadStrip<vectors>(c, first, begin, end); });
  });
}

}  // namespace fprompt::cpu
