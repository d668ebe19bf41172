// Work over a CSR pattern that no hub holds up.
#pragma once

#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/pack.cuh"

namespace fprompt::cuda {

// By bisection. Neighbouring threads take nearly the same path, so it runs from the cache.
__device__ inline int64_t rowOf(const Pattern& pattern, int64_t entry) {
  uint32_t low = 0, high = uint32_t(pattern.rows);
  while (high - low > 1) {
    const uint32_t middle = low + (high - low) / 2;
    if (pattern.rowStart[middle] <= entry) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

// All entries are cut into pieces of one length. Those that lie wholly in a hub's row are summed first.
inline constexpr int64_t kPieceEntries = 128, kHubEntries = 2 * kPieceEntries;

// How a warp covers a strip of a row's columns: lanes lie side by side along it, and at narrow widths
// several such groups take turns at the entries.
template <int size>
struct WarpLayout {
  int64_t width, strips;
  int columnLanes, entryLanes;

  explicit WarpLayout(int64_t rowWidth) : width(rowWidth), columnLanes(lanesFor(rowWidth / size)) {
    strips = divideUp(width / size, columnLanes);
    entryLanes = kWarp / columnLanes;
  }

  __device__ int64_t line(int64_t warp) const { return strips == 1 ? warp : warp / strips; }

  __device__ int64_t column(int64_t warp, const Team& team) const {
    return ((warp - line(warp) * strips) * columnLanes + (team.lane & (columnLanes - 1))) * size;
  }

  __device__ bool leads(const Team& team) const { return team.lane < columnLanes; }

  // This lane's share of the sum of term(i) over [begin, end). Four terms are in flight at a time.
  template <class Term>
  __device__ Pack<size> share(const Team& team, uint32_t begin, uint32_t end, Term term) const {
    Pack<size> total{};
    const int step = entryLanes;
    uint32_t i = begin + team.lane * entryLanes / kWarp;
#pragma unroll 1
    for (; i + 3 * step < end; i += 4 * step) {
      total = total + ((term(i) + term(i + step)) + (term(i + 2 * step) + term(i + 3 * step)));
    }
#pragma unroll 1
    for (; i < end; i += step) total = total + term(i);
    return total;
  }

  __device__ Pack<size> gather(const Team& team, Pack<size> share) const {
    return Pack<size>::of([&](int i) { return team.sum(share.at[i], columnLanes); });
  }
};

template <int size, class Term>
void sumHubPieces(Context& context, Pattern pattern, WarpLayout<size> layout, Term term, float* pieces) {
  const int64_t warps = pattern.entries / kPieceEntries * layout.strips;
  forEachTeam(context, warps, kWarp, [=] __device__(int64_t warp, Team team) {
    const int64_t piece = layout.line(warp), column = layout.column(warp, team);
    const int64_t begin = piece * kPieceEntries, end = begin + kPieceEntries, row = rowOf(pattern, begin);
    const int64_t rowEnd = pattern.rowStart[row + 1];
    if (rowEnd < end || rowEnd - pattern.rowStart[row] <= kHubEntries) return;

    const bool inside = column < layout.width;
    const auto ofEntry = [&](int64_t entry) { return term(row, entry, column); };
    const Pack<size> total = layout.gather(team, layout.share(team, begin, inside ? end : begin, ofEntry));
    if (inside && layout.leads(team)) total.store(pieces + piece * layout.width + column);
  });
}

// For each row and each pack of columns, finish(row, column, the sum of term(row, entry, column) over the
// row's entries). The order of the additions depends on the pattern and the width alone.
template <int size, class Term, class Finish>
void sumRows(Context& context, Pattern pattern, int64_t width, Term term, Finish finish) {
  const WarpLayout<size> layout(width);
  const bool hasHubs = pattern.longestRow > kHubEntries;
  const Owned<float> scratch = context.scratch<float>(hasHubs ? pattern.entries / kPieceEntries * width : 0);
  float* pieces = scratch.get();
  if (hasHubs) sumHubPieces(context, pattern, layout, term, pieces);

  forEachTeam(context, pattern.rows * layout.strips, kWarp, [=] __device__(int64_t warp, Team team) {
    const int64_t row = layout.line(warp), column = layout.column(warp, team);
    const bool inside = column < width;
    const int64_t end = pattern.rowStart[row + 1];
    int64_t begin = inside ? pattern.rowStart[row] : end;
    const auto ofEntry = [&](int64_t entry) { return term(row, entry, column); };
    const auto ofPiece = [&](int64_t piece) { return Pack<size>::load(pieces + piece * width + column); };

    Pack<size> share{};
    if (end - begin > kHubEntries) {
      const int64_t first = divideUp(begin, kPieceEntries), last = end / kPieceEntries;
      share = layout.share(team, begin, first * kPieceEntries, ofEntry) +
              layout.share(team, first, last, ofPiece);
      begin = last * kPieceEntries;
    }
    const Pack<size> total = layout.gather(team, share + layout.share(team, begin, end, ofEntry));
    if (inside && layout.leads(team)) finish(row, column, total);
  });
}

}  // namespace fprompt::cuda
