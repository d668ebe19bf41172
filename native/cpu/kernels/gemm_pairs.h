// Deep products so narrow that half of a tile's last vector would be idle. Two steps of the depth share
// each multiply-add: lane 2j sums column j over the even steps, and lane 2j + 1 over the odd ones.
#pragma once

#include "cpu/kernels/epilogue.h"

namespace fprompt::cpu {
namespace {

constexpr int kPairVectors = 3, kPairRows = kRegisters == 32 ? 8 : 4;

// Adding up the two halves pays only after enough steps. A longer sum is cut up, to keep its error small.
constexpr int64_t kLeastPairedDepth = 64, kMostPairedDepth = 1024;

SHARED int64_t pairVectors(const Gemm& c) { return divideUp(2 * c.n, kLanes); }

SHARED bool suitsPairs(const Gemm& c) {
  const bool savesVector = pairVectors(c) % 2 == 1 && pairVectors(c) <= kPairVectors;
  return savesVector && c.k >= kLeastPairedDepth && c.k <= kMostPairedDepth;
}

// Rows 2i and 2i + 1 of B, interleaved, and padded with zeros.
SHARED void packPairs(const Gemm& c, int64_t stride, float* packed) {
  for (int64_t i = 0; i < divideUp(c.k, 2) * stride; i += kLanes) store(packed + i, Vector{});
  for (int64_t k = 0; k < c.k; k++) {
    for (int64_t j = 0; j < c.n; j++)
      packed[k / 2 * stride + 2 * j + k % 2] = c.transposeB ? c.b[j * c.k + k] : c.b[k * c.n + j];
  }
}

template <int vectors>
void multiplyPairs(const Gemm c, const float* packed, int64_t begin, int64_t end, const RowFinisher& finish) {
  for (int64_t top = begin; top < end; top += kPairRows) {
    // Rows past the end repeat the last one, and are not stored.
    const float* a[kPairRows];
#pragma GCC unroll 8
    for (int r = 0; r < kPairRows; r++) a[r] = c.a + lesser(top + r, c.m - 1) * c.k;

    Vector tile[kPairRows][vectors + 1] = {};
    const auto step = [&](int64_t k, auto factorsAt) INLINED {
      __builtin_prefetch(c.a + (top + 2 * kPairRows) * c.k + k * kPairRows, 0, 2);
      const float* pairs = packed + k / 2 * vectors * kLanes;
#pragma GCC unroll 8
      for (int r = 0; r < kPairRows; r++) {
        const Vector factors = factorsAt(a[r] + k);
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++) tile[r][v] += factors * load(pairs + v * kLanes);
      }
    };
    for (int64_t k = 0; k + 1 < c.k; k += 2) step(k, [](const float* two) { return splatPair(two); });
    // What follows an odd depth belongs to the next row, and may be a NaN.
    if (c.k % 2 == 1)
      step(c.k - 1, [](const float* one) { return laneNumbers() % 2 ? Vector{} : splat(*one); });

#pragma GCC unroll 8
    for (int r = 0; r < kPairRows; r++) {
      if (top + r >= end) break;
#pragma GCC unroll 2
      for (int v = 0; v < vectors; v += 2) {
        const int64_t column = v / 2 * kLanes;
        const Vector total = combinePairs(tile[r][v], tile[r][v + 1], Plus{});
        store(c.out + (top + r) * c.n + column, finish(total, column), c.n - column);
      }
    }
  }
}

void multiplyInPairs(const Gemm& c, const Workers& workers) {
  const int64_t stride = pairVectors(c) * kLanes;
  const Scratch packed(divideUp(c.k, 2) * stride);
  packPairs(c, stride, packed.data);
  const RowFinisher finish(c.epilogue, c.n);
  const auto multiply = pairVectors(c) == 1 ? multiplyPairs<1> : multiplyPairs<kPairVectors>;
  workers.forRanges(divideUp(c.m, kPairRows), kPairRows * c.k / 4, [&](int64_t begin, int64_t end) {
    multiply(c, packed.data, begin * kPairRows, lesser(end * kPairRows, c.m), finish);
  });
}

}  // namespace
}  // namespace fprompt::cpu
