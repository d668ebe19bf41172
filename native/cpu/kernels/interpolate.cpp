// Rows of a table, looked up by position. Every sum stays in registers while its terms stream by.
#include "cpu/kernels/aligned_rows.h"
#include "cpu/kernels/strip.h"

namespace fprompt::cpu {
namespace {

// A row that is read this often is worth aligning.
constexpr int64_t kReadsWorthAligning = 4;

// The gradient sorts a block of rows at a time. A small block stays in the nearest cache, but each one also
// passes over the table, so it grows with a column's number of rows there.
constexpr int64_t kLeastBlockRows = 64, kMostBlockRows = 1024, kReadsPerPass = 16;

// placeAmong, for a vector of cells.
struct Places {
  IntVector rows;
  Vector shares;

  SHARED Places(Vector cells, Vector last) {
    const IntVector isInside = (cells >= 0) & (cells <= last);
    const Vector inside = isInside ? cells : splat(-1);
    rows = __builtin_convertvector(inside, IntVector);
    shares = inside - __builtin_convertvector(rows, Vector);
  }
};

// The rows of the table that one row's cells read, and their weights. With the list made first, no branch
// depends on a cell.
class Reads {
 public:
  explicit Reads(int64_t columns)
      : room_(2 * columns + kLanes),
        memory_(2 * room_),
        weights_(memory_.data),
        rows_(reinterpret_cast<int32_t*>(memory_.data + room_)) {}

  SHARED void collect(const Positions& p, int64_t row) {
    count_ = 0;
    for (int64_t column = 0; column < p.columns; column += kLanes) {
      const Vector cells = keepFirst(p.columns - column, load(p.cells + row * p.columns + column), -1);
      const IntVector starts = load(p.starts + column);
      const Vector last = __builtin_convertvector(load(p.starts + column + 1) - starts - 1, Vector);
      const Places places(cells, last);
      append(starts + places.rows, 1 - places.shares, places.rows >= 0);
      append(starts + places.rows + 1, places.shares, places.shares != 0);
    }
  }

  template <int vectors>
  SHARED Strip<vectors> sum(const float* table, int64_t stride) const {
    constexpr int chains = chainsFor(vectors);
    Strip<vectors> totals[chains];
    int64_t at = 0;
    for (; at + chains <= count_; at += chains) {
#pragma GCC unroll 4
      for (int chain = 0; chain < chains; chain++)
        totals[chain].add(weights_[at + chain], table + rows_[at + chain] * stride);
    }
    for (; at < count_; at++) totals[0].add(weights_[at], table + rows_[at] * stride);
    return totalOf(totals);
  }

 private:
  SHARED void append(IntVector rows, Vector weights, IntVector wanted) {
    storeWhere(rows_ + count_, rows, wanted);
    count_ += storeWhere(weights_ + count_, weights, wanted);
  }

  const int64_t room_;
  const Scratch memory_;
  float* const weights_;
  int32_t* const rows_;
  int64_t count_ = 0;
};

template <int vectors>
void readStrip(const Interpolate c, Rows table, int64_t first, int64_t begin, int64_t end) {
  Reads reads(c.positions.columns);
  for (int64_t row = begin; row < end; row++) {
    reads.collect(c.positions, row);
    reads.sum<vectors>(table.data + first, table.stride)
        .storeTo(c.out + row * c.width + first, c.width - first);
  }
}

// For each of a column's rows in the table, a list of the cells whose first read it is.
struct Readers {
  // -1 ends a list. The cells that read nothing are listed before the first row, which takes no branch.
  int32_t* first;
  int32_t next[kMostBlockRows];
  float share[kMostBlockRows];
  bool anyShares;

  SHARED void collect(const Positions p, int64_t column, int64_t top, int count) {
    const int64_t length = p.starts[column + 1] - p.starts[column];
    const float* cells = p.cells + top * p.columns + column;
    for (int64_t i = -1; i < length; i++) first[i] = -1;
    for (int row = 0; row < count; row++) share[row] = cells[row * p.columns];
    IntVector any{};
    for (int row = 0; row < count; row += kLanes) {
      const Places places(keepFirst(count - row, load(share + row), -1), splat(float(length - 1)));
      __builtin_memcpy(next + row, &places.rows, sizeof places.rows);
      store(share + row, places.shares);
      any |= places.shares != 0;
    }
    anyShares = largestLane(any ? splat(1) : Vector{})[0] != 0;
    for (int row = count - 1; row >= 0; row--) {
      const int32_t read = next[row];
      next[row] = first[read];
      first[read] = row;
    }
  }
};

// `out` is the first of the column's `count` rows in the table's gradient.
template <int vectors, bool hasShares>
void spreadStrip(const Readers& readers, Rows gradient, float* out, int64_t count, int64_t width,
                 int64_t length) {
  Strip<vectors> own;
  for (int64_t position = 0; position < count; position++, out += width) {
    Strip<vectors> following;
    for (int32_t row = readers.first[position]; row >= 0; row = readers.next[row]) {
      const float* from = gradient.data + row * gradient.stride;
      own.add(hasShares ? 1 - readers.share[row] : 1, from);
      if (hasShares) following.add(readers.share[row], from);
    }
    own.add(1, out);
    own.storeTo(out, length);
    own = following;
  }
}

int64_t tableRows(const Positions& p) {
  int64_t rows = 0;
  for (int64_t column = 0; column <= p.columns; column++)
    rows = p.starts[column] > rows ? p.starts[column] : rows;
  return rows;
}

}  // namespace

template <>
void kernel<kIsa>(const Interpolate& c, const Workers& workers) {
  const Positions& p = c.positions;
  const int64_t count = tableRows(p);
  const AlignedRows table(c.table, count, c.width, p.rows * p.columns >= kReadsWorthAligning * count,
                          workers);
  workers.forRanges(p.rows, p.columns * (c.width + kLanes) / 4, [&](int64_t begin, int64_t end) {
    forStrips(c.width, [&](int64_t first, auto vectors) { readStrip<vectors>(c, table, first, begin, end); });
  });
}

// A column's table rows are its own, so columns can go side by side with no atomics.
template <>
void kernel<kIsa>(const InterpolateGradient& c, const Workers& workers) {
  const Positions& p = c.positions;
  const AlignedRows aligned(c.gradient, p.rows, c.width, p.columns >= kReadsWorthAligning, workers);
  if (p.columns == 0) return;
  const int64_t longest = tableRows(p);
  const int64_t blockRows = lesser(
      kMostBlockRows, kLeastBlockRows * divideUp(kReadsPerPass * longest + 1, kLeastBlockRows * p.columns));
  // The columns of one task share each block while it is in the cache.
  const int64_t cost = lesser(p.rows * (c.width + 4 * kLanes) / 8, kTaskCost / divideUp(p.columns, 12));
  workers.forRanges(p.columns, cost, [&](int64_t begin, int64_t end) {
    const Rows gradient = aligned;
    const Scratch heads(longest + 1);
    Readers readers;
    readers.first = reinterpret_cast<int32_t*>(heads.data) + 1;
    for (int64_t top = 0; top < p.rows; top += blockRows) {
      for (int64_t column = begin; column < end; column++) {
        readers.collect(p, column, top, int(lesser(blockRows, p.rows - top)));
        const int64_t start = p.starts[column], count = p.starts[column + 1] - start;
        forStrips(c.width, [&](int64_t first, auto vectors) {
          const Rows strip{gradient.data + top * gradient.stride + first, gradient.stride};
          const auto spread = readers.anyShares ? spreadStrip<vectors, true> : spreadStrip<vectors, false>;
          spread(readers, strip, c.ofTable + start * c.width + first, count, c.width, c.width - first);
        });
      }
    }
  });
}

}  // namespace fprompt::cpu
