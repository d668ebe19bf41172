// Some columns of a row that is being summed, held in registers.
#pragma once

#include "cpu/kernels/simd.h"

namespace fprompt::cpu {
namespace {

template <int vectors>
struct Strip {
  Vector at[vectors] = {};

  SHARED void add(Vector scale, const float* row) {
#pragma GCC unroll 12
    for (int v = 0; v < vectors; v++) at[v] += scale * load(row + v * kLanes);
  }

  SHARED void add(float scale, const float* row) { add(splat(scale), row); }

  SHARED void operator+=(const Strip& other) {
#pragma GCC unroll 12
    for (int v = 0; v < vectors; v++) at[v] += other.at[v];
  }

  SHARED void storeTo(float* row, int64_t length) const {
#pragma GCC unroll 12
    for (int v = 0; v < vectors; v++)
      store(row + v * kLanes, at[v], v + 1 < vectors ? kLanes : length - v * kLanes);
  }
};

// A narrow strip is summed in several independent chains, which hide the latency of the multiply-add.
constexpr int chainsFor(int vectors) { return vectors <= 2 ? 4 : (vectors <= 4 ? 2 : 1); }

template <int vectors, int chains>
SHARED Strip<vectors> totalOf(Strip<vectors> (&parts)[chains]) {
#pragma GCC unroll 4
  for (int chain = 1; chain < chains; chain++) parts[0] += parts[chain];
  return parts[0];
}

// Calls body(first, vectors) for each strip of a row of this width.
template <class Body>
SHARED void forStrips(int64_t width, const Body& body) {
  constexpr int most = kRegisters == 32 ? 12 : 6;
  for (int64_t first = 0; first < width; first += most * kLanes)
    withConstant<most>(divideUp(width - first, kLanes), [&](auto vectors) { body(first, vectors); });
}

}  // namespace
}  // namespace fprompt::cpu
