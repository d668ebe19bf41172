// How a command is cut along its rows, so that its parts give the very bits that the whole does.
// A `Cut` is told the field that counts the rows, and then each operand that advances with them.
#pragma once

#include <initializer_list>

#include "kernel_choices.h"

namespace fprompt {

inline constexpr int64_t kLeastTileRows = 128;
static_assert(kLeastTileRows > kTallRows);

// A compiler may round the odd items at the end of a vectorised loop otherwise than the rest.
inline constexpr int64_t kWholeVectors = 64;

// A command that is not listed here stays whole.
template <class Command, class Cut>
void describeRows(Command&, Cut&) {}

template <class Cut>
void describeRows(Map& c, Cut& cut) {
  const int axis = c.shape[0] == 1 && c.shape[1] == 1 ? 2 : 0;
  cut.rows(c.shape[axis]);
  const auto describe = [&](auto& view) {
    const int64_t reach = (c.shape[1] - 1) * view.strides[1] + (c.shape[2] - 1) * view.strides[2] + 1;
    if (view.strides[axis] > 0) cut.window(view.data, view.strides[axis], axis == 0 ? reach : 1);
  };
  describe(c.a);
  describe(c.b);
  describe(c.out);
}

template <class Cut>
void describeRows(Sum& c, Cut& cut) {
  if (c.outer == 1 && c.length > pieceLength(c)) {
    cut.summedRows(c.length, pieceLength(c), c.inner, c.scale);
    cut.operand(c.x, c.inner);
  } else {
    cut.rows(c.outer);
    cut.operand(c.x, c.length * c.inner);
    cut.operand(c.out, c.inner);
  }
}

template <class Cut>
void describeRows(Gemm& c, Cut& cut) {
  if (c.transposeA && !c.transposeB && isInPieces(c)) {
    float scale = 1;
    cut.summedRows(c.k, pieceLength(c), c.m * c.n, scale);
    cut.operand(c.a, c.m);
    cut.operand(c.b, c.n);
  } else if (!c.transposeA && c.k <= kLongDepth) {
    cut.rows(c.m, kLeastTileRows);
    cut.operand(c.a, c.k);
    cut.operand(c.out, c.n);
  }
}

template <class Cut>
void describeRows(Spmm& c, Cut& cut) {
  Pattern& p = c.pattern;
  // Tiles of equal height would be of very unequal cost, or each would align a large x for itself.
  if (16 * p.longestRow > p.entries || (alignsRows(c) && p.columns > 1024)) return;
  cut.rows(p.rows);
  cut.entries(p);
  cut.operand(c.out, c.width);
}

template <class Cut>
void describeRows(Gather& c, Cut& cut) {
  cut.rows(c.rows);
  cut.operand(c.index, c.terms);
  cut.operand(c.out, c.width);
}

template <class Cut>
void describeRows(Interpolate& c, Cut& cut) {
  cut.rows(c.positions.rows);
  cut.operand(c.positions.cells, c.positions.columns);
  cut.operand(c.out, c.width);
}

template <class Cut>
void describeRows(Softmax& c, Cut& cut) {
  cut.rows(c.rows);
  cut.operand(c.x, c.width);
  cut.operand(c.out, c.width);
}

template <class Cut>
void describeRows(SoftmaxGradient& c, Cut& cut) {
  cut.rows(c.rows);
  cut.operand(c.gradient, c.width);
  cut.operand(c.y, c.width);
  cut.operand(c.out, c.width);
}

template <class Cut>
void describeRows(CrossEntropy& c, Cut& cut) {
  cut.rows(c.rows);
  cut.operand(c.logits, c.classes);
  cut.operand(c.targets, 1);
  cut.operand(c.losses, 1);
  cut.operand(c.slopes, c.classes);
}

template <class Cut>
void describeRows(Adam& c, Cut& cut) {
  cut.rows(c.count, kWholeVectors);
  cut.operand(c.gradient, 1);
  for (float** state : {&c.weights, &c.mean, &c.square}) cut.operand(*state, 1);
}

template <class Cut>
void describeRows(Uniform& c, Cut& cut) {
  cut.rows(c.count);
  cut.draws(c.key);
  cut.operand(c.out, 1);
}

template <class Cut>
void describeRows(Dropout& c, Cut& cut) {
  cut.rows(c.count);
  cut.draws(c.key);
  cut.operand(c.x, 1);
  cut.operand(c.out, 1);
}

}  // namespace fprompt
