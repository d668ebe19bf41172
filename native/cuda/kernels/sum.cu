// Sums as a tree of fixed shape: the same bits on every run, and an error that grows with log(length).
#include "cuda/kernels/launch.cuh"

namespace fprompt::cuda {
namespace {

// How many values a thread adds up alone. It takes up to twice as many where that saves a pass.
constexpr int64_t kRunLength = 32;

// A tile of threads sums one piece of the middle axis for one strip of the inner axis.
struct Tiling {
  int columnLanes, lengthLanes;
  int64_t strips, pieces, pieceLength;
};

Tiling tilingOf(const Sum& c) {
  const int columnLanes = lanesFor(c.inner);
  const int lengthLanes = lanesFor(c.length / 4, kBlock / columnLanes);
  const int64_t strips = divideUp(c.inner, columnLanes), pieceLength = lengthLanes * kRunLength;
  if (c.length <= 2 * pieceLength) return {columnLanes, lengthLanes, strips, 1, c.length};
  return {columnLanes, lengthLanes, strips, divideUp(c.length, pieceLength), pieceLength};
}

// out[outer, piece, inner] = the sum of each piece
__global__ void sumPieces(Sum c, Tiling t) {
  __shared__ float shares[kBlock];
  const int thread = threadIdx.x, lengthLane = thread / t.columnLanes % t.lengthLanes;
  const int64_t tile = threadInGrid() / (t.columnLanes * t.lengthLanes), line = tile / t.strips;
  const int64_t outer = line / t.pieces, begin = line % t.pieces * t.pieceLength;
  const int64_t column = tile % t.strips * t.columnLanes + thread % t.columnLanes;
  const bool inside = outer < c.outer && column < c.inner;

  float share = 0;
  if (inside) {
    const float* x = c.x + (outer * c.length + begin) * c.inner + column;
    const int length = int(std::min(t.pieceLength, c.length - begin));
#pragma unroll 8
    for (int i = lengthLane; i < length; i += t.lengthLanes) share += x[i * c.inner];
  }
  shares[thread] = share;
  for (int half = t.lengthLanes / 2; half > 0; half /= 2) {
    __syncthreads();
    if (lengthLane < half) shares[thread] += shares[thread + half * t.columnLanes];
  }
  if (inside && lengthLane == 0) c.out[line * c.inner + column] = shares[thread] * c.scale;
}

void launchPieces(const Sum& c, const Tiling& t, Context& context) {
  const int64_t threads = c.outer * t.pieces * t.strips * t.columnLanes * t.lengthLanes;
  launch(context, sumPieces, divideUp(threads, kBlock), kBlock, c, t);
}

}  // namespace

template <>
void kernel(const Sum& c, Context& context) {
  const Tiling tiling = tilingOf(c);
  if (tiling.pieces == 1) return launchPieces(c, tiling, context);
  const Owned<float> partial = context.scratch<float>(c.outer * tiling.pieces * c.inner);
  launchPieces({c.outer, c.length, c.inner, 1, c.x, partial.get()}, tiling, context);
  kernel(Sum{c.outer, tiling.pieces, c.inner, c.scale, partial.get(), c.out}, context);
}

}  // namespace fprompt::cuda
