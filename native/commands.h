// What a backend can be asked to do. Pointers are in the backend's own memory; matrices are row-major.
#pragma once

#include <cstdint>

#include "formulas.h"

// A backend that lacks one of these does not build.
#define FPROMPT_COMMANDS(X) \
  X(Map)                    \
  X(Sum)                    \
  X(Gemm)                   \
  X(Spmm)                   \
  X(EdgeDot)                \
  X(Attention)              \
  X(AttentionGradient)      \
  X(Gather)                 \
  X(Interpolate)            \
  X(InterpolateGradient)    \
  X(Softmax)                \
  X(SoftmaxGradient)        \
  X(CrossEntropy)           \
  X(RidgeSolve)             \
  X(Nearest)                \
  X(Sort)                   \
  X(Adam)                   \
  X(Uniform)                \
  X(Normal)                 \
  X(Dropout)                \
  X(Permutation)            \
  X(PairRows)               \
  X(MaskEdges)              \
  X(Degrees)                \
  X(NormaliseEdges)

namespace fprompt {

// Every buffer is followed by this much readable memory, so a vector load may run past its end.
inline constexpr int64_t kPaddingBytes = 256;

// The size of a larger block could wrap round where addresses have 32 bits.
inline constexpr int64_t kMostValues = SIZE_MAX / 5;

// Element (i, j, k) is data[i * strides[0] + j * strides[1] + k * strides[2]]. The last stride is 0 or 1.
template <class T>
struct Strided {
  T* data;
  int64_t strides[3];
};

// What follows a product: leaky(product + bias, slope). The bias may be null, and repeats along a row.
struct Epilogue {
  const float* bias;
  int64_t biasLength;
  float slope;
};

// Where the entries of a CSR matrix are. Rows cover all entries, and every column is in range.
struct Pattern {
  int64_t rows, columns, entries;
  const int32_t* rowStart;
  const int32_t* column;
  int64_t longestRow;
};

// out = formula(a, b, scalar)
struct Map {
  Formula formula;
  float scalar;
  int64_t shape[3];
  Strided<const float> a, b;
  Strided<float> out;
};

// out[outer, inner] = scale * the sum over the middle axis of x[outer, length, inner]
struct Sum {
  int64_t outer, length, inner;
  float scale;
  const float* x;
  float* out;
};

// out[m, n] = epilogue(a[m, k] b[k, n]), where a transposed operand is stored the other way round
struct Gemm {
  int64_t m, n, k;
  bool transposeA, transposeB;
  const float *a, *b;
  Epilogue epilogue;
  float* out;
};

// out[rows, width] = epilogue(matrix x[columns, width])
struct Spmm {
  Pattern pattern;
  int64_t width;
  const float *values, *x;
  Epilogue epilogue;
  float* out;
};

// out[entry (i, j)] = left[i] . right[j]
struct EdgeDot {
  Pattern pattern;
  int64_t width;
  const float *left, *right;
  float* out;
};

// In each view, out[i] = the sum of a_ij messages[j], where row i of a sums to 1 and a_ij is proportional
// to values[entry (i, j)] * exp(leaky(target[i] + source[j], slope)). A row with no weight gives zeros.
struct Attention {
  Pattern pattern;
  int64_t views, width;
  float slope;
  const float *values, *messages, *source, *target;
  float* out;
  // For the gradient: the derivative of out[i] in target[i], and the logarithm of what row i is divided by.
  float *tangents, *logTotals;
};

// From the gradient of Attention's out. The pattern and the values are the transposed ones.
struct AttentionGradient {
  Pattern pattern;
  int64_t views, width;
  float slope;
  const float *values, *messages, *source, *target, *out, *tangents, *logTotals, *gradient;
  float *ofMessages, *ofSource, *ofTarget;
};

// out[i] = the sum over t of x[index[i, t]], leaving out indices that are out of range
struct Gather {
  int64_t rows, sourceRows, width, terms;
  const int32_t* index;
  const float* x;
  float* out;
};

// Column c owns the rows of a table from starts[c] up to starts[c + 1]. Its cell is a position among them:
// 2.25 is three quarters of its row 2 and a quarter of its row 3. A position outside them reads nothing.
struct Positions {
  int64_t rows, columns;
  const float* cells;
  const int32_t* starts;
};

// The first table row that a cell reads, or -1, and the share of the next.
struct Place {
  int64_t row;
  float share;
};

// Among rows that count from 0 to `last`.
SHARED Place placeAmong(float cell, float last) {
  if (!(cell >= 0 && cell <= last)) return {-1, 0};
  return {int32_t(cell), cell - float(int32_t(cell))};
}

SHARED Place placeOf(const Positions& p, int64_t row, int64_t column) {
  const int32_t start = p.starts[column];
  const Place place = placeAmong(p.cells[row * p.columns + column], float(p.starts[column + 1] - start - 1));
  return {place.row < 0 ? -1 : start + place.row, place.share};
}

// out[rows, width] = the sum over the columns of what each cell reads from the table
struct Interpolate {
  Positions positions;
  int64_t width;
  const float* table;
  float* out;
};

// Adds the gradient of Interpolate's table to ofTable.
struct InterpolateGradient {
  Positions positions;
  int64_t width;
  const float* gradient;
  float* ofTable;
};

struct Softmax {
  int64_t rows, width;
  const float* x;
  float* out;
};

// out = y * (gradient - gradient . y), row by row
struct SoftmaxGradient {
  int64_t rows, width;
  const float *gradient, *y;
  float* out;
};

// losses[i] = -log softmax(logits[i])[targets[i]]; slopes[i] is its derivative in logits[i]
struct CrossEntropy {
  int64_t rows, classes;
  const float* logits;
  const int32_t* targets;
  float *losses, *slopes;
};

// With M = I + gamma * grams[b]: solutions[b] = M^-1 rightSides[b] and logDeterminants[b] = log det M.
// M is factored in float64. Where it is not positive definite, both results are NaN.
struct RidgeSolve {
  int64_t batch, order, width;
  double gamma;
  const float *grams, *rightSides;
  float *solutions, *logDeterminants;
};

inline constexpr int64_t kPanelPoints = 64;

// nearest[queries, k] lists the points closest to each row of queryRows[queries, width], by squared
// distance and then by position. Places that no point fills hold -1, at an infinite distance.
// Feature f of point p is panels[p / kPanelPoints, f, p % kPanelPoints].
struct Nearest {
  int64_t queries, points, width, k;
  const float *queryRows, *panels;
  int32_t* nearest;
  float* distances;
};

// Sorts x[outer, length, inner] along its middle axis. Counting all values in one line, the sorted one at
// i is x[order[i]], and places is the inverse of order.
struct Sort {
  int64_t outer, length, inner;
  const float* x;
  int32_t *order, *places;
};

// One update in place, with L2 decay added to the gradient. The corrections are 1 - beta^step.
struct Adam {
  int64_t count;
  float learningRate, beta1, beta2, epsilon, decay, meanCorrection, squareCorrection;
  const float* gradient;
  float *weights, *mean, *square;
};

// Draws in [-bound, bound).
struct Uniform {
  int64_t count;
  uint64_t key;
  float bound;
  float* out;
};

struct Normal {
  int64_t count;
  uint64_t key;
  float deviation;
  float* out;
};

// out = scale * x where a draw in [-1, 1) is below keepBelow, and 0 elsewhere
struct Dropout {
  int64_t count;
  uint64_t key;
  float keepBelow, scale;
  const float* x;
  float* out;
};

// A random order of 0 ... count - 1, and its inverse.
struct Permutation {
  int64_t count;
  uint64_t key;
  int32_t *order, *inverse;
};

// From a permutation: pairs[i] = (i, order[i]), and places[i] = the two positions of i in pairs.
struct PairRows {
  int64_t count;
  const int32_t *order, *inverse;
  int32_t *pairs, *places;
};

// Zeroes off-diagonal entries at random. The draw for (i, j) depends on the two nodes' keys, in either
// order. Without groups, every edge lies within a group.
struct MaskEdges {
  Pattern pattern;
  uint64_t key;
  float keepWithin, keepAcross;
  const int32_t *nodeKeys, *groups;
  const float* values;
  float* out;
};

// out[i] = the sum of row i, with selfWeight in place of its diagonal entry
struct Degrees {
  Pattern pattern;
  float selfWeight;
  const float* values;
  float* out;
};

enum class Normalisation { none, symmetric, mean };

// Puts selfWeight on the diagonal, then divides entry (i, j) by 1, by sqrt(d_i d_j) or by d_i.
struct NormaliseEdges {
  Pattern pattern;
  Normalisation normalisation;
  float selfWeight;
  const float *values, *degrees;
  float* out;
};

}  // namespace fprompt
