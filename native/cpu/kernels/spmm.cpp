// Products with a CSR matrix. An output row stays in registers while its entries stream by.
#include "cpu/kernels/aligned_rows.h"
#include "cpu/kernels/epilogue.h"
#include "cpu/kernels/strip.h"
#include "kernel_choices.h"

namespace fprompt::cpu {
namespace {

// A hub's entries are summed in runs of this length, which keeps rounding error small.
constexpr int64_t kRunLength = 512;

constexpr int64_t kFetchAhead = 48;

// The matrix itself streams by faster than the processor fetches it unasked.
constexpr int64_t kStreamAhead = 512;

// Sums some columns of the rows of x that a run of entries names. Most runs are short, so what one costs
// besides its entries counts as much as they do.
template <int vectors, bool prefetches>
class RunSum {
 public:
  RunSum(const Spmm& c, Rows x, int64_t firstColumn)
      : columns_(c.pattern.column), values_(c.values), x_(x.data + firstColumn), stride_(x.stride) {}

  SHARED Strip<vectors> operator()(int64_t entry, int64_t end) const {
    Strip<vectors> totals[kChains];
    if constexpr (vectors > 4) {
      for (; entry < end; entry++) add(totals[0], entry, columns_[entry], splat(values_[entry]));
    } else if (entry < end) {
      for (; entry + 4 < end; entry += 4) {
        __builtin_prefetch(values_ + entry + kStreamAhead, 0, kStreamLocality);
        __builtin_prefetch(columns_ + entry + kStreamAhead, 0, kStreamLocality);
        addFour(totals, entry, columns_ + entry, loadFour<Four>(values_ + entry));
      }
      // The last few are padded with zeros: a loop over them would end where the processor cannot foresee.
      const FourInts isOwn = FourInts{0, 1, 2, 3} < int32_t(end - entry);
      const FourInts columns = isOwn ? loadFour<FourInts>(columns_ + entry) : columns_[entry] + FourInts{};
      addFour(totals, entry, columns, isOwn ? loadFour<Four>(values_ + entry) : Four{});
    }
    return totalOf(totals);
  }

 private:
  static constexpr int kChains = chainsFor(vectors);
  // Where x fits in the cache, the matrix passes through without pushing it out.
  static constexpr int kStreamLocality = prefetches ? 3 : 0;

  SHARED void add(Strip<vectors>& total, int64_t entry, int64_t column, Vector value) const {
    total.add(value, x_ + column * stride_);
    if constexpr (prefetches) {
      const float* coming = x_ + columns_[entry + kFetchAhead] * stride_;
#pragma GCC unroll 12
      for (int offset = 0; offset < vectors * kLanes; offset += 16) __builtin_prefetch(coming + offset);
    }
  }

  template <class Columns>
  SHARED void addFour(Strip<vectors> (&totals)[kChains], int64_t entry, Columns columns, Four values) const {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) add(totals[i % kChains], entry + i, columns[i], splatOneOf(values, i));
  }

  const int32_t* const columns_;
  const float *const values_, *const x_;
  const int64_t stride_;
};

// Some columns of some rows of the product.
template <int vectors, bool prefetches>
void computeStrip(const Spmm c, Rows x, int64_t firstColumn, int64_t begin, int64_t end,
                  const RowFinisher& finisher) {
  const RunSum<vectors, prefetches> sum(c, x, firstColumn);
  VectorFinisher finish[vectors];
  for (int v = 0; v < vectors; v++) finish[v] = finisher.at(firstColumn + v * kLanes);
  for (int64_t row = begin; row < end; row++) {
    const int64_t first = c.pattern.rowStart[row], last = c.pattern.rowStart[row + 1];
    Strip<vectors> total = sum(first, lesser(last, first + kRunLength));
    for (int64_t entry = first + kRunLength; entry < last; entry += kRunLength) [[unlikely]]
      total += sum(entry, lesser(last, entry + kRunLength));
#pragma GCC unroll 12
    for (int v = 0; v < vectors; v++) total.at[v] = finish[v](total.at[v]);
    total.storeTo(c.out + row * c.width + firstColumn, c.width - firstColumn);
  }
}

}  // namespace

template <>
void kernel<kIsa>(const Spmm& c, const Workers& workers) {
  const AlignedRows x(c.x, c.pattern.columns, c.width, alignsRows(c), workers);
  const RowFinisher finish(c.epilogue, c.width);
  workers.forRows(c.pattern, c.width + kLanes, [&](int64_t begin, int64_t end) {
    forStrips(c.width, [&](int64_t first, auto vectors) {
      const auto compute = fetchesAhead(c) ? computeStrip<vectors, true> : computeStrip<vectors, false>;
      compute(c, x, first, begin, end, finish);
    });
  });
}

template <>
void kernel<kIsa>(const EdgeDot& command, const Workers& workers) {
  workers.forRows(command.pattern, command.width + kLanes, [&](int64_t begin, int64_t end) {
    const EdgeDot c = command;
    for (int64_t row = begin; row < end; row++) {
      for (int64_t entry = c.pattern.rowStart[row]; entry < c.pattern.rowStart[row + 1]; entry++) {
        c.out[entry] = dot(c.left + row * c.width, c.right + c.pattern.column[entry] * c.width, c.width)[0];
      }
    }
  });
}

}  // namespace fprompt::cpu
