// Rows of a table, looked up by position. Every sum stays in registers while its terms stream by.
#include "cpu/kernels/aligned_rows.h"

namespace fprompt::cpu {
namespace {

constexpr int kStripVectors = 6;

// A row that is read this often is worth aligning.
constexpr int64_t kReadsWorthAligning = 4;

// The gradient sorts a block of rows at a time. A small block stays in the nearest cache, but each one also
// passes over the table, so it grows with a column's number of rows there.
constexpr int64_t kLeastBlockRows = 64, kMostBlockRows = 1024, kReadsPerPass = 16;

// Calls body(first, vectors) for each strip of a row of this width.
template <class Body>
SHARED void forStrips(int64_t width, const Body& body) {
  for (int64_t first = 0; first < width; first += kStripVectors * kLanes) {
    withConstant<kStripVectors>(divideUp(width - first, kLanes), [&](auto vectors) { body(first, vectors); });
  }
}

template <int vectors>
struct Strip {
  Vector at[vectors] = {};

  SHARED void add(float scale, const float* row) {
#pragma GCC unroll 6
    for (int v = 0; v < vectors; v++) at[v] += scale * load(row + v * kLanes);
  }

  SHARED void storeTo(float* row, int64_t length) const {
#pragma GCC unroll 6
    for (int v = 0; v < vectors; v++)
      store(row + v * kLanes, at[v], v + 1 < vectors ? kLanes : length - v * kLanes);
  }
};

// Several rows go together: their sums hide each other's latency, and they often read the same row of the
// table.
template <int vectors, int height>
void readStrip(const Interpolate c, Rows table, int64_t first, int64_t begin, int64_t end) {
  const Positions& p = c.positions;
  for (int64_t top = begin; top < end; top += height) {
    Strip<vectors> totals[height];
    for (int64_t column = 0; column < p.columns; column++) {
      const float* own = table.data + p.starts[column] * table.stride + first;
      const float last = float(p.starts[column + 1] - p.starts[column] - 1);
#pragma GCC unroll 4
      for (int r = 0; r < height; r++) {
        const Place place = placeAmong(p.cells[(top + r) * p.columns + column], last);
        if (place.row < 0) continue;
        const float* low = own + place.row * table.stride;
        totals[r].add(1 - place.share, low);
        if (place.share != 0) totals[r].add(place.share, low + table.stride);
      }
    }
#pragma GCC unroll 4
    for (int r = 0; r < height; r++) totals[r].storeTo(c.out + (top + r) * c.width + first, c.width - first);
  }
}

// For each of a column's rows in the table, a list of the cells whose first read it is.
struct Readers {
  // -1 ends a list.
  int32_t* first;
  int32_t next[kMostBlockRows];
  float share[kMostBlockRows];
  bool anyShares;

  SHARED void collect(const Positions p, int64_t column, int64_t top, int count) {
    const int64_t length = p.starts[column + 1] - p.starts[column];
    const float* cells = p.cells + top * p.columns + column;
    for (int64_t i = 0; i < length; i++) first[i] = -1;
    bool any = false;
    for (int row = count - 1; row >= 0; row--) {
      const Place place = placeAmong(cells[row * p.columns], float(length - 1));
      if (place.row < 0) continue;
      next[row] = first[place.row];
      first[place.row] = row;
      share[row] = place.share;
      any |= place.share != 0;
    }
    anyShares = any;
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
  constexpr int height = kRegisters == 32 ? 4 : 2;
  const Positions& p = c.positions;
  const int64_t count = tableRows(p);
  const AlignedRows table(c.table, count, c.width, p.rows * p.columns >= kReadsWorthAligning * count,
                          workers);
  workers.forRanges(divideUp(p.rows, height), p.columns * (c.width + 4 * kLanes),
                    [&](int64_t begin, int64_t end) {
                      const int64_t last = lesser(end * height, p.rows), grouped = last / height * height;
                      forStrips(c.width, [&](int64_t first, auto vectors) {
                        readStrip<vectors, height>(c, table, first, begin * height, grouped);
                        readStrip<vectors, 1>(c, table, first, grouped, last);
                      });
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
    const Scratch heads(longest);
    Readers readers;
    readers.first = reinterpret_cast<int32_t*>(heads.data);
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
