// Batched ridge solves by Cholesky factorisation, in float64.
#include "cpu/kernels/simd.h"

namespace fprompt::cpu {
namespace {

SHARED void subtractMultiple(double* __restrict row, const double* __restrict other, double factor,
                             int64_t count) {
  for (int64_t i = 0; i < count; i++) row[i] -= factor * other[i];
}

SHARED void divideRow(double* row, double divisor, int64_t count) {
  for (int64_t i = 0; i < count; i++) row[i] /= divisor;
}

// Leaves U, with M = U^T U, in the upper triangle of M, and returns log det M.
double factorise(double* m, int64_t order) {
  double logDeterminant = 0;
  for (int64_t i = 0; i < order; i++) {
    double* row = m + i * order + i;
    for (int64_t k = 0; k < i; k++) subtractMultiple(row, m + k * order + i, m[k * order + i], order - i);
    const double pivot = row[0] > 0 ? row[0] : __builtin_nan("");
    logDeterminant += __builtin_log(pivot);
    divideRow(row, __builtin_sqrt(pivot), order - i);
  }
  return logDeterminant;
}

// Overwrites z with (U^T U)^-1 z.
void substitute(const double* u, int64_t order, double* z, int64_t width) {
  for (int64_t i = 0; i < order; i++) {
    for (int64_t k = 0; k < i; k++) subtractMultiple(z + i * width, z + k * width, u[k * order + i], width);
    divideRow(z + i * width, u[i * order + i], width);
  }
  for (int64_t i = order - 1; i >= 0; i--) {
    for (int64_t k = i + 1; k < order; k++)
      subtractMultiple(z + i * width, z + k * width, u[i * order + k], width);
    divideRow(z + i * width, u[i * order + i], width);
  }
}

}  // namespace

template <>
void kernel<kIsa>(const RidgeSolve& c, const Workers& workers) {
  const int64_t square = c.order * c.order, sides = c.order * c.width;
  const Scratch scratch(2 * c.batch * (square + sides));
  workers.forEach(c.batch, [&](int64_t b) {
    double* m = reinterpret_cast<double*>(scratch.data) + b * (square + sides);
    double* z = m + square;
    for (int64_t i = 0; i < square; i++) m[i] = c.gamma * c.grams[b * square + i];
    for (int64_t i = 0; i < c.order; i++) m[i * c.order + i] += 1;
    for (int64_t i = 0; i < sides; i++) z[i] = c.rightSides[b * sides + i];
    c.logDeterminants[b] = float(factorise(m, c.order));
    substitute(m, c.order, z, c.width);
    for (int64_t i = 0; i < sides; i++) c.solutions[b * sides + i] = float(z[i]);
  });
}

}  // namespace fprompt::cpu
