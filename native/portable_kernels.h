// Commands whose items are independent and need no tuning. Each backend only supplies the loop:
// runItem(command, i) for every i below itemCount(command), or runEntry for every entry of a pattern.
#pragma once

#include <cmath>

#include "commands.h"
#include "random.h"

namespace fprompt {

template <class Command>
concept PerEntry = requires(const Command& command) { runEntry(command, int64_t{0}, int64_t{0}); };

template <class Command>
concept Portable = requires(const Command& command) { runItem(command, int64_t{0}); };

template <class Command>
SHARED int64_t itemCount(const Command& command) {
  if constexpr (requires { command.pattern; }) {
    return command.pattern.rows;
  } else {
    return command.count;
  }
}

SHARED void runItem(const Adam& c, int64_t i) {
  const float gradient = c.gradient[i] + c.decay * c.weights[i];
  const float mean = c.beta1 * c.mean[i] + (1 - c.beta1) * gradient;
  const float square = c.beta2 * c.square[i] + (1 - c.beta2) * gradient * gradient;
  c.mean[i] = mean;
  c.square[i] = square;
  c.weights[i] -= c.learningRate / c.meanCorrection * mean / (sqrtf(square / c.squareCorrection) + c.epsilon);
}

SHARED void runItem(const Uniform& c, int64_t i) {
  c.out[i] = (2 * unitInterval(randomBits(c.key, i)) - 1) * c.bound;
}

SHARED void runItem(const Dropout& c, int64_t i) {
  c.out[i] = c.x[i] * (2 * unitInterval(randomBits(c.key, i)) - 1 < c.keepBelow ? c.scale : 0);
}

// Box-Muller.
SHARED void runItem(const Normal& c, int64_t i) {
  const uint64_t bits = randomBits(c.key, i);
  const float radius = sqrtf(-2 * logf(1 - unitInterval(bits)));
  c.out[i] = c.deviation * radius * cosf(6.2831853f * unitInterval(bits << 24));
}

// A Feistel network permutes the cells of a square, and is applied again until it lands below count.
inline constexpr uint32_t kFeistelRounds = 4;

SHARED uint32_t squareSide(const Permutation& c) { return uint32_t(sqrt(double(c.count))) + 1; }

SHARED uint32_t feistelStep(const Permutation& c, uint32_t side, uint64_t round, uint32_t column) {
  return below(side, randomBits(c.key, round << 32 | column));
}

// step(round, column) is feistelStep, which a backend may look up in a table.
template <class Step>
SHARED void permute(const Permutation& c, uint32_t side, int64_t i, Step step) {
  uint32_t row = uint32_t(i) / side, column = uint32_t(i) % side;
  do {
    for (uint32_t round = 0; round < kFeistelRounds; round++) {
      const uint32_t moved = row + step(round, column);
      row = column;
      column = moved < side ? moved : moved - side;
    }
  } while (row * side + column >= c.count);
  c.order[i] = int32_t(row * side + column);
  c.inverse[row * side + column] = int32_t(i);
}

SHARED void runItem(const Permutation& c, int64_t i) {
  const uint32_t side = squareSide(c);
  permute(c, side, i, [&](uint32_t round, uint32_t column) { return feistelStep(c, side, round, column); });
}

SHARED void runItem(const PairRows& c, int64_t i) {
  c.pairs[2 * i] = int32_t(i);
  c.pairs[2 * i + 1] = c.order[i];
  c.places[2 * i] = int32_t(2 * i);
  c.places[2 * i + 1] = int32_t(2 * int64_t{c.inverse[i]} + 1);
}

SHARED void runEntry(const MaskEdges& c, int64_t i, int64_t entry) {
  const int32_t j = c.pattern.column[entry];
  const uint64_t one = uint32_t(c.nodeKeys[i]), other = uint32_t(c.nodeKeys[j]);
  const uint64_t pair = (one < other ? one : other) << 32 | (one < other ? other : one);
  const float chances[] = {c.keepWithin, c.keepAcross};
  const float keep = chances[c.groups && c.groups[i] != c.groups[j]];
  // A product, since no processor can predict a branch on a random draw.
  c.out[entry] = c.values[entry] * float((j == i) | (unitInterval(randomBits(c.key, pair)) < keep));
}

SHARED void runItem(const Degrees& c, int64_t i) {
  double degree = c.selfWeight;
  for (int64_t entry = c.pattern.rowStart[i]; entry < c.pattern.rowStart[i + 1]; entry++) {
    if (c.pattern.column[entry] != i) degree += c.values[entry];
  }
  c.out[i] = float(degree);
}

SHARED void runEntry(const NormaliseEdges& c, int64_t i, int64_t entry) {
  const int32_t j = c.pattern.column[entry];
  float divisor = 1;
  if (c.normalisation == Normalisation::symmetric) divisor = sqrtf(c.degrees[i] * c.degrees[j]);
  if (c.normalisation == Normalisation::mean) divisor = c.degrees[i];
  c.out[entry] = divisor > 0 ? (j == i ? c.selfWeight : c.values[entry]) / divisor : 0;
}

template <PerEntry Command>
SHARED void runItem(const Command& c, int64_t i) {
  for (int64_t entry = c.pattern.rowStart[i]; entry < c.pattern.rowStart[i + 1]; entry++)
    runEntry(c, i, entry);
}

}  // namespace fprompt
