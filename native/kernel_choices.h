// What the CPU's kernels choose from a command's shape. Whoever cuts a command into tiles must know it too.
#pragma once

#include "commands.h"

namespace fprompt {

// A long sum is taken in pieces, whose results are then added. They depend on the shape alone, and so do the
// bits.
SHARED int64_t pieceLength(const Sum& c) { return c.inner <= 64 ? 256 : 64; }

SHARED bool hasEpilogue(const Gemm& c) { return c.epilogue.bias || c.epilogue.slope != 1; }

// Only products by a transposed A take pieces shorter than this.
inline constexpr int64_t kLongDepth = 1024;

SHARED int64_t pieceLength(const Gemm& c) { return c.transposeA && c.m * c.n <= 1024 ? 256 : kLongDepth; }

// Such an output stays in the cache. A larger one gives the threads enough to share as it is.
SHARED bool hasSmallOutput(const Gemm& c) { return c.m * c.n <= 1 << 17; }

SHARED bool isInPieces(const Gemm& c) {
  return c.k > pieceLength(c) && c.k > c.m && hasSmallOutput(c) && !hasEpilogue(c);
}

// A product with more rows than this rearranges B first, and may add in another order.
inline constexpr int64_t kTallRows = 96;

// Rows of an x larger than this are fetched some entries ahead, since the cache will not hold them.
SHARED bool fetchesAhead(const Spmm& c) { return c.pattern.columns * c.width > 2 << 20; }

// A row of x that is read this often is worth copying to the start of a cache line.
SHARED bool alignsRows(const Spmm& c) {
  return !fetchesAhead(c) && c.width % 16 != 0 &&
         c.pattern.entries >= (c.width > 32 ? 6 : 12) * c.pattern.columns;
}

}  // namespace fprompt
