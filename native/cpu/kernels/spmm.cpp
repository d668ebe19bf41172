// Products with a CSR matrix. An output row stays in registers while its entries stream by.
#include "cpu/kernels/aligned_rows.h"
#include "cpu/kernels/epilogue.h"
#include "kernel_choices.h"

namespace fprompt::cpu {
namespace {

constexpr int kStripVectors = kRegisters == 32 ? 12 : 6;

// A hub's entries are summed in runs of this length, which keeps rounding error small.
constexpr int64_t kRunLength = 512;

constexpr int64_t kFetchAhead = 48;

// The matrix itself streams by faster than the processor fetches it unasked.
constexpr int64_t kStreamAhead = 512;

constexpr float kKeeps[] = {0, 1};

// Some columns of some rows of the product.
template <int vectors, bool prefetches>
class Strip {
 public:
  Strip(const Spmm& command, Rows x, int64_t firstColumn)
      : c_(command), first_(firstColumn), x_(x.data + firstColumn), stride_(x.stride) {}

  SHARED void computeRow(int64_t row, const RowFinisher& finish) const {
    int64_t entry = c_.pattern.rowStart[row];
    const int64_t end = c_.pattern.rowStart[row + 1];
    Vector total[vectors] = {};
    for (; entry < end; entry += kRunLength) addRun(total, entry, lesser(end, entry + kRunLength));
#pragma GCC unroll 12
    for (int v = 0; v < vectors; v++) {
      const int64_t column = first_ + v * kLanes;
      store(c_.out + row * c_.width + column, finish(total[v], column),
            v + 1 < vectors ? kLanes : c_.width - column);
    }
  }

 private:
  SHARED void addEntry(Vector (&total)[vectors], int64_t entry, Vector value) const {
    const float* source = x_ + c_.pattern.column[entry] * stride_;
#pragma GCC unroll 12
    for (int v = 0; v < vectors; v++) total[v] += value * load(source + v * kLanes);
    if constexpr (prefetches) {
      const float* coming = x_ + c_.pattern.column[entry + kFetchAhead] * stride_;
#pragma GCC unroll 12
      for (int offset = 0; offset < vectors * kLanes; offset += 16) __builtin_prefetch(coming + offset);
    }
  }

  // Several independent sums hide the latency of the multiply-add.
  SHARED void addRun(Vector (&total)[vectors], int64_t entry, int64_t end) const {
    constexpr int chains = vectors <= 2 ? 4 : (vectors <= 4 ? 2 : 1);
    Vector partial[chains][vectors] = {};
    for (; entry + chains < end; entry += chains) {
      __builtin_prefetch(c_.values + entry + kStreamAhead);
      __builtin_prefetch(c_.pattern.column + entry + kStreamAhead);
#pragma GCC unroll 4
      for (int chain = 0; chain < chains; chain++)
        addEntry(partial[chain], entry + chain, splatOneOfFour(c_.values + entry, chain));
    }
    // The last few are padded with zeros: a loop over them would end where the processor cannot foresee.
#pragma GCC unroll 4
    for (int chain = 0; chain < chains; chain++) {
      const int64_t within = lesser(entry + chain, end - 1);
      addEntry(partial[chain], within, splat(c_.values[within] * kKeeps[entry + chain < end]));
    }
#pragma GCC unroll 4
    for (int chain = 0; chain < chains; chain++) {
#pragma GCC unroll 12
      for (int v = 0; v < vectors; v++) total[v] += partial[chain][v];
    }
  }

  const Spmm c_;
  const int64_t first_;
  const float* const x_;
  const int64_t stride_;
};

template <int vectors, bool prefetches>
void computeStrip(const Spmm& c, Rows x, int64_t firstColumn, int64_t begin, int64_t end,
                  const RowFinisher& finish) {
  const Strip<vectors, prefetches> strip(c, x, firstColumn);
  for (int64_t row = begin; row < end; row++) strip.computeRow(row, finish);
}

}  // namespace

template <>
void kernel<kIsa>(const Spmm& c, const Workers& workers) {
  const AlignedRows x(c.x, c.pattern.columns, c.width, alignsRows(c), workers);
  const RowFinisher finish(c.epilogue, c.width);
  workers.forRows(c.pattern, c.width + kLanes, [&](int64_t begin, int64_t end) {
    for (int64_t column = 0; column < c.width; column += kStripVectors * kLanes) {
      withConstant<kStripVectors>(divideUp(c.width - column, kLanes), [&](auto vectors) {
        (fetchesAhead(c) ? computeStrip<vectors, true> : computeStrip<vectors, false>)(c, x, column, begin,
                                                                                       end, finish);
      });
    }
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
