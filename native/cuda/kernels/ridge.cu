// Batched ridge solves by Cholesky factorisation, in float64.
#include <cmath>

#include "cuda/kernels/launch.cuh"

namespace fprompt::cuda {
namespace {

// A block takes a matrix. It writes U, with M = U^T U, row by row into the upper triangle of its factor.
__global__ void factorise(RidgeSolve c, double* factors) {
  __shared__ double pivot;
  const int64_t order = c.order;
  const float* gram = c.grams + blockIdx.x * order * order;
  double* u = factors + blockIdx.x * order * order;
  double logDeterminant = 0;
  for (int64_t i = 0; i < order; i++) {
    for (int64_t j = i + threadIdx.x; j < order; j += kBlock) {
      double value = c.gamma * gram[i * order + j] + double(i == j);
#pragma unroll 8
      for (int64_t k = 0; k < i; k++) value -= u[k * order + i] * u[k * order + j];
      u[i * order + j] = value;
      if (j == i) pivot = value > 0 ? value : double(NAN);
    }
    __syncthreads();
    if (threadIdx.x == 0) logDeterminant += log(pivot);
    for (int64_t j = i + threadIdx.x; j < order; j += kBlock) u[i * order + j] /= sqrt(pivot);
    __syncthreads();
  }
  if (threadIdx.x == 0) c.logDeterminants[blockIdx.x] = float(logDeterminant);
}

// Solves U^T U z = b for one right side, whose values lie `width` apart from `first` on.
__device__ void substitute(const RidgeSolve& c, const double* u, double* z, int64_t first) {
  const int64_t order = c.order;
  const auto at = [&](int64_t i) { return first + i * c.width; };
  for (int64_t i = 0; i < order; i++) {
    double value = c.rightSides[at(i)];
#pragma unroll 8
    for (int64_t k = 0; k < i; k++) value -= u[k * order + i] * z[at(k)];
    z[at(i)] = value / u[i * order + i];
  }
  for (int64_t i = order - 1; i >= 0; i--) {
    double value = z[at(i)];
#pragma unroll 8
    for (int64_t k = i + 1; k < order; k++) value -= u[i * order + k] * z[at(k)];
    z[at(i)] = value / u[i * order + i];
    c.solutions[at(i)] = float(z[at(i)]);
  }
}

}  // namespace

template <>
void kernel(const RidgeSolve& c, Context& context) {
  const int64_t square = c.order * c.order, sides = c.order * c.width;
  const Owned<double> scratch = context.scratch<double>(c.batch * (square + sides));
  double *factors = scratch.get(), *solutions = factors + c.batch * square;
  launch(context, factorise, c.batch, kBlock, c, factors);
  forEach(context, c.batch * c.width, [=] __device__(int64_t side) {
    const int64_t matrix = side / c.width;
    substitute(c, factors + matrix * square, solutions, matrix * sides + side % c.width);
  });
}

}  // namespace fprompt::cuda
