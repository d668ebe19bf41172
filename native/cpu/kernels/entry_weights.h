// Two weights for each entry of a few sparse rows, and the two weighted sums that they give in one pass.
#pragma once

#include "cpu/kernels/simd.h"

namespace fprompt::cpu {
namespace {

// Weights are found for a batch of rows before any is summed, so that the rows' long chains of
// dependent instructions overlap.
constexpr int64_t kBatchRows = kLanes;

class EntryWeights {
 public:
  // For the rows [begin, end).
  EntryWeights(const Pattern& pattern, int64_t begin, int64_t end)
      : pattern_(pattern),
        first_(pattern.rowStart[begin]),
        room_(pattern.rowStart[end] - first_ + kLanes),
        memory_(2 * room_) {}

  // A vector stored at the end of a row runs into the next, so rows are filled in order.
  SHARED float* plain(int64_t entry) const { return memory_.data + (entry - first_); }
  SHARED float* sloped(int64_t entry) const { return plain(entry) + room_; }

  // Sums x[column * stride + k] over the row's entries under both weights, and calls finish(k, plain sum,
  // sloped sum) for each vector's worth of k below `width`.
  template <class Finish>
  SHARED void sumRow(int64_t row, const float* x, int64_t stride, int64_t width, const Finish& finish) const {
    for (int64_t k = 0; k < width; k += kStripVectors * kLanes) {
      withConstant<kStripVectors>(divideUp(width - k, kLanes), [&](auto vectors) {
        const Sums<vectors> sums = sumStrip<vectors>(row, x + k, stride);
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++) finish(k + v * kLanes, sums.plain[v], sums.sloped[v]);
      });
    }
  }

 private:
  static constexpr int kStripVectors = kRegisters == 32 ? 4 : 2;

  // A long row is summed in runs, to keep rounding error small, and in two chains, to hide latency.
  static constexpr int64_t kLongRow = 24, kRunLength = 512;

  template <int vectors>
  struct Sums {
    Vector plain[vectors] = {}, sloped[vectors] = {};
  };

  template <int vectors>
  SHARED Sums<vectors> sumStrip(int64_t row, const float* x, int64_t stride) const {
    const auto add = [&](Sums<vectors>& sums, int64_t entry) {
      const float* from = x + pattern_.column[entry] * stride;
#pragma GCC unroll 4
      for (int v = 0; v < vectors; v++) {
        const Vector values = load(from + v * kLanes);
        sums.plain[v] += *plain(entry) * values;
        sums.sloped[v] += *sloped(entry) * values;
      }
    };
    int64_t entry = pattern_.rowStart[row];
    const int64_t end = pattern_.rowStart[row + 1];
    Sums<vectors> total;
    while (end - entry >= kLongRow) {
      Sums<vectors> even, odd;
      for (const int64_t stop = lesser(end, entry + kRunLength); entry + 2 <= stop; entry += 2) {
        add(even, entry);
        add(odd, entry + 1);
      }
#pragma GCC unroll 4
      for (int v = 0; v < vectors; v++) {
        total.plain[v] += even.plain[v] + odd.plain[v];
        total.sloped[v] += even.sloped[v] + odd.sloped[v];
      }
    }
    for (; entry < end; entry++) add(total, entry);
    return total;
  }

  const Pattern pattern_;
  const int64_t first_, room_;
  const Scratch memory_;
};

}  // namespace
}  // namespace fprompt::cpu
