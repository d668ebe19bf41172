// Dense products, tuned for tall and narrow matrices. A tile of the output stays in registers.
#include "cpu/kernels/epilogue.h"
#include "cpu/kernels/gemm_pairs.h"
#include "cpu/kernels/gemv.h"
#include "kernel_choices.h"

namespace fprompt::cpu {
namespace {

constexpr int kPanelVectors = kRegisters == 32 ? 4 : 3;
constexpr int64_t kPanelWidth = kPanelVectors * kLanes;

// A multiple of every tile's height.
constexpr int64_t kRowStep = 24;

constexpr int64_t kFetchAhead = 512;

constexpr int tileHeight(int vectors) {
  const int fitting = (kRegisters - vectors - 1) / vectors;
  return fitting >= 8 ? 8 : (fitting >= 6 ? 6 : 4);
}

// B as panels of columns: element (k, j) of panel p is data[p * panelStride + k * rowStride + j].
struct Panels {
  const float* data;
  int64_t rowStride, panelStride;
};

// Part of the product: some rows, one panel of columns, some of the depth.
struct Block {
  int64_t firstRow, endRow, column, firstDepth, endDepth;
  bool addsToOutput;
  const RowFinisher* finish;
};

// Tiles read their operands in several strides at once, which the processor does not foresee. So each asks,
// in order, for its part of what comes next of the larger one: `stride` floats at each step of the depth.
struct Coming {
  const float* first;
  int64_t stride;
};

template <bool transposeA, int height>
SHARED Coming comingAfter(const Gemm& c, const Block& block, int64_t top) {
  if (!transposeA) return {c.a + (top + height) * c.k + block.firstDepth * height + kFetchAhead, height};
  const int64_t depth = block.endDepth - block.firstDepth;
  if (c.m >= c.n || c.transposeB) return {c.a + block.endDepth * c.m + top * depth, height};
  const int64_t tiles = divideUp(c.m, height),
                stride = divideUp(lesser(kPanelWidth, c.n - block.column), tiles);
  return {c.b + block.endDepth * c.n + (block.column + top / height * stride) * depth, stride};
}

template <bool transposeA, int vectors>
void multiplyBlock(const Gemm c, const Panels b, const Block block) {
  constexpr int height = tileHeight(vectors);
  const float* panel = b.data + block.column / kPanelWidth * b.panelStride;
  for (int64_t top = block.firstRow; top < block.endRow; top += height) {
    // Rows past the end repeat the last one or lie in the padding, and are not stored.
    const float* a[height];
#pragma GCC unroll 8
    for (int r = 0; r < height; r++) a[r] = transposeA ? c.a + top + r : c.a + lesser(top + r, c.m - 1) * c.k;

    auto [coming, stride] = comingAfter<transposeA, height>(c, block, top);
    Vector tile[height][vectors] = {};
    for (int64_t k = block.firstDepth; k < block.endDepth; k++, coming += stride) {
      __builtin_prefetch(coming, 0, 2);
      if (transposeA && stride > 16) __builtin_prefetch(coming + 16, 0, 2);
      Vector row[vectors];
#pragma GCC unroll 4
      for (int v = 0; v < vectors; v++) row[v] = load(panel + k * b.rowStride + v * kLanes);
#pragma GCC unroll 8
      for (int r = 0; r < height; r++) {
        const float factor = a[r][transposeA ? k * c.m : k];
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++) tile[r][v] += factor * row[v];
      }
    }

    // Each choice is made once for the whole tile, since a short product has little else to do.
    const int64_t rows = block.endRow - top;
    float* const corner = c.out + top * c.n + block.column;
    const auto forTile = [&](int64_t count, const auto& body) INLINED {
#pragma GCC unroll 8
      for (int r = 0; r < height; r++) {
        if (r >= count) break;
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++) body(tile[r][v], corner + r * c.n + v * kLanes, v);
      }
    };
    if (block.addsToOutput) forTile(rows, [](Vector& total, float* out, int) INLINED { total += load(out); });
    if (block.finish) {
      forTile(height, [&](Vector& total, float*, int v)
                          INLINED { total = (*block.finish)(total, block.column + v * kLanes); });
    }
    forTile(rows, [&](Vector total, float* out, int v) INLINED {
      store(out, total, v + 1 < vectors ? kLanes : c.n - block.column - v * kLanes);
    });
  }
}

// Computes rows [firstRow, endRow) over the depths [firstDepth, endDepth).
void multiplyRows(const Gemm& c, const Panels& b, const Block& whole) {
  // A transposed A is read down its columns, so fewer of its rows fit in the cache at once.
  const int64_t depthStep = c.transposeA ? 64 : 512;
  Block block = whole;
  do {
    block.endDepth = lesser(block.firstDepth + depthStep, whole.endDepth);
    block.finish = block.endDepth == whole.endDepth ? whole.finish : nullptr;
    for (block.column = 0; block.column < c.n; block.column += kPanelWidth) {
      withConstant<kPanelVectors>(divideUp(c.n - block.column, kLanes), [&](auto vectors) {
        c.transposeA ? multiplyBlock<true, vectors>(c, b, block) : multiplyBlock<false, vectors>(c, b, block);
      });
    }
    block.firstDepth = block.endDepth;
    block.addsToOutput = true;
  } while (block.firstDepth < whole.endDepth);
}

int64_t packedWidth(const Gemm& c) { return lesser(kPanelWidth, divideUp(c.n, kLanes) * kLanes); }

// Four columns of B from four of its stored rows at a time, which is a transpose of sixteen values in
// registers.
void packTransposed(const float* from, int64_t stride, int64_t columns, int64_t depth, float* to,
                    int64_t width) {
  for (int64_t j = 0; j < columns; j += 4) {
    for (int64_t k = 0; k < depth; k += 4) {
      Four in[4];
      for (int r = 0; r < 4; r++) in[r] = loadFour<Four>(from + lesser(j + r, columns - 1) * stride + k);
#pragma GCC unroll 4
      for (int i = 0; i < 4; i++) {
        const Four out{in[0][i], in[1][i], in[2][i], in[3][i]};
        if (k + i < depth) __builtin_memcpy(to + (k + i) * width + j, &out, 16);
      }
    }
  }
}

Panels pack(const Gemm& c, float* packed, const Workers& workers) {
  const int64_t width = packedWidth(c);
  workers.forRanges(c.k, c.n, [&](int64_t begin, int64_t end) {
    for (int64_t first = 0; first < c.n; first += width) {
      const int64_t count = lesser(width, c.n - first);
      float* panel = packed + first * c.k;
      if (c.transposeB) {
        packTransposed(c.b + first * c.k + begin, c.k, count, end - begin, panel + begin * width, width);
        continue;
      }
      for (int64_t k = begin; k < end; k++) {
        for (int64_t j = 0; j < count; j += kLanes)
          store(panel + k * width + j, load(c.b + k * c.n + first + j));
      }
    }
  });
  return {packed, width, width * c.k};
}

bool weighsRows(const Gemm& c) {
  return c.n <= kNarrowColumns && c.transposeA && !c.transposeB && !hasEpilogue(c);
}

void weighRows(const Gemm& c, int64_t begin, int64_t end) {
  withConstant<kNarrowColumns>(c.n, [&](auto n) { weighRows<n>(c, begin, end); });
}

// A'B is the transpose of B'A, with the same sums. A narrow B leaves lanes idle, and a wide A fewer.
bool suitsSwapping(const Gemm& c) {
  const auto cost = [](int64_t rows, int64_t columns) {
    return divideUp(rows, 6) * divideUp(columns, kLanes);
  };
  return c.transposeA && !c.transposeB && !hasEpilogue(c) && c.m >= 128 &&
         5 * cost(c.n, c.m) < 4 * cost(c.m, c.n);
}

// All of a small output, over some depths. A few rows at a time would each take a thin slice of a transposed
// A, where all together read it in order.
void multiplyAllRows(const Gemm& c, const Panels& b, int64_t begin, int64_t end, const RowFinisher* finish) {
  if (!suitsSwapping(c)) return multiplyRows(c, b, {0, c.m, 0, begin, end, false, finish});
  const Scratch transposed(c.m * c.n);
  Gemm swapped = c;
  swapped.m = c.n;
  swapped.n = c.m;
  swapped.a = c.b;
  swapped.b = c.a;
  swapped.out = transposed.data;
  multiplyRows(swapped, {c.a, c.m, kPanelWidth}, {0, c.n, 0, begin, end, false, nullptr});
  for (int64_t i = 0; i < c.m; i++) {
    for (int64_t j = 0; j < c.n; j++) c.out[i * c.n + j] = transposed.data[j * c.m + i];
  }
}

void multiplyInPieces(const Gemm& c, const Panels& b, const Workers& workers) {
  const int64_t depth = pieceLength(c), pieces = divideUp(c.k, depth);
  const Scratch partial(pieces * c.m * c.n);
  workers.forRanges(pieces, depth * c.m * divideUp(c.n, kLanes) / 4, [&](int64_t first, int64_t last) {
    for (int64_t piece = first; piece < last; piece++) {
      Gemm part = c;
      part.out = partial.data + piece * c.m * c.n;
      const int64_t begin = piece * depth, end = lesser(begin + depth, c.k);
      weighsRows(c) ? weighRows(part, begin, end) : multiplyAllRows(part, b, begin, end, nullptr);
    }
  });
  kernel<kIsa>(Sum{1, pieces, c.m * c.n, 1, partial.data, c.out}, workers);
}

}  // namespace

template <>
void kernel<kIsa>(const Gemm& c, const Workers& workers) {
  if (c.m == 0 || c.n == 0) return;
  if (c.n <= kNarrowColumns && !c.transposeA && !isInPieces(c)) return multiplyByColumns(c, workers);

  // Packing rearranges or aligns B's rows, which pays when many tiles read them.
  const bool isTall = !c.transposeA && c.m > kTallRows;
  if (isTall && suitsPairs(c)) return multiplyInPairs(c, workers);
  const bool packs = c.transposeB || (isTall && c.n != packedWidth(c));
  const Scratch packed(packs ? divideUp(c.n, packedWidth(c)) * packedWidth(c) * c.k : 0);
  const Panels b = packs ? pack(c, packed.data, workers) : Panels{c.b, c.n, kPanelWidth};

  if (isInPieces(c)) return multiplyInPieces(c, b, workers);
  if (weighsRows(c)) return workers.forEach(1, [&](int64_t) { weighRows(c, 0, c.k); });

  const RowFinisher finisher(c.epilogue, c.n);
  const RowFinisher* finish = hasEpilogue(c) ? &finisher : nullptr;
  if (c.transposeA && workers.isAlone() && hasSmallOutput(c))
    return workers.forEach(1, [&](int64_t) { multiplyAllRows(c, b, 0, c.k, finish); });
  const int64_t costPerStep = kRowStep * (c.k + kLanes) * divideUp(c.n, kLanes) / 4;
  workers.forRanges(
      divideUp(c.m, kRowStep), lesser(costPerStep, kTaskCost / 2), [&](int64_t begin, int64_t end) {
        multiplyRows(c, b, {begin * kRowStep, lesser(end * kRowStep, c.m), 0, 0, c.k, false, finish});
      });
}

}  // namespace fprompt::cpu
