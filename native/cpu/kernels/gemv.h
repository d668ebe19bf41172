// Products with one or two columns, as in a classifier's head, which would leave most lanes of a tile idle.
#pragma once

#include "cpu/kernels/epilogue.h"

namespace fprompt::cpu {
namespace {

constexpr int kNarrowColumns = 2;

// out[i, j] = a[i] . columns[j], for rows [begin, end). Each lane of a vector is one cell of the output.
template <int n>
void dotRows(const Gemm c, const float* columns, int64_t begin, int64_t end, const RowFinisher& finish) {
  for (int64_t top = begin; top < end; top += kLanes / n) {
    // Rows past the end repeat the last one, and are not stored.
    const auto cell = [&](int lane) INLINED {
      return products(c.a + lesser(top + lane / n, end - 1) * c.k, columns + lane % n * c.k, c.k);
    };
    store(c.out + top * n, finish(foldRows(Plus{}, cell), 0), (end - top) * n);
  }
}

void multiplyByColumns(const Gemm& c, const Workers& workers) {
  const Scratch columns(c.n * c.k);
  for (int64_t j = 0; j < c.n; j++) {
    for (int64_t k = 0; k < c.k; k++)
      columns.data[j * c.k + k] = c.b[c.transposeB ? j * c.k + k : k * c.n + j];
  }
  const RowFinisher finish(c.epilogue, kLanes);
  workers.forRanges(divideUp(c.m, kLanes), kLanes * (c.k + kLanes), [&](int64_t begin, int64_t end) {
    withConstant<kNarrowColumns>(
        c.n, [&](auto n) { dotRows<n>(c, columns.data, begin * kLanes, lesser(end * kLanes, c.m), finish); });
  });
}

// Column j of out = the sum of b[k, j] a[k], for rows k in [begin, end) of a transposed A
template <int n>
void weighRows(const Gemm c, int64_t begin, int64_t end) {
  for (int64_t first = 0; first < c.m; first += kLanes) {
    const auto term = [&](int64_t k, int j) INLINED { return c.b[k * n + j] * load(c.a + k * c.m + first); };
    Vector total[n] = {};
    int64_t k = begin;
    for (; k + 4 <= end; k += 4) {
      for (int j = 0; j < n; j++)
        total[j] += (term(k, j) + term(k + 1, j)) + (term(k + 2, j) + term(k + 3, j));
    }
    for (; k < end; k++) {
      for (int j = 0; j < n; j++) total[j] += term(k, j);
    }
    for (int64_t i = 0; i < lesser(kLanes, c.m - first); i++) {
      for (int j = 0; j < n; j++) c.out[(first + i) * n + j] = total[j][i];
    }
  }
}

}  // namespace
}  // namespace fprompt::cpu
