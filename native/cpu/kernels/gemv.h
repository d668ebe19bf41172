// Products with a single column, which would leave all but one lane of a tile idle.
#pragma once

#include "cpu/kernels/simd.h"

namespace fprompt::cpu {
namespace {

// out[i] = a[i] . b, for rows [begin, end)
SHARED void dotRows(const Gemm c, int64_t begin, int64_t end) {
  for (int64_t row = begin; row < end; row++) c.out[row] = dot(c.a + row * c.k, c.b, c.k)[0];
}

// out = the sum of b[k] a[k], for rows k in [begin, end) of a transposed A
SHARED void weighRows(const Gemm c, int64_t begin, int64_t end) {
  for (int64_t column = 0; column < c.m; column += kLanes) {
    const auto term = [&](int64_t k) { return c.b[k] * load(c.a + k * c.m + column); };
    Vector total{};
    int64_t k = begin;
    for (; k + 4 <= end; k += 4) total += (term(k) + term(k + 1)) + (term(k + 2) + term(k + 3));
    for (; k < end; k++) total += term(k);
    store(c.out + column, total, c.m - column);
  }
}

}  // namespace
}  // namespace fprompt::cpu
