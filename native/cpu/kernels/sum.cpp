// Sums as a tree of fixed blocks: the error grows with the logarithm of the length.
#include "cpu/kernels/simd.h"
#include "kernel_choices.h"

namespace fprompt::cpu {
namespace {

// The lanes add up to the sum.
SHARED Vector partsOfRun(const float* x, int64_t length) {
  const int64_t last = (length - 1) / kLanes * kLanes;
  Vector total = keepFirst(length - last, load(x + last));
  for (int64_t i = 0; i < last; i += kLanes) total += load(x + i);
  return total;
}

SHARED void sumRows(const float* x, int64_t rows, int64_t width, float scale, float* out) {
  for (int64_t column = 0; column < width; column += kLanes) {
    const auto term = [&](int64_t row) { return load(x + row * width + column); };
    Vector total{};
    int64_t row = 0;
    for (; row + 4 <= rows; row += 4) total += (term(row) + term(row + 1)) + (term(row + 2) + term(row + 3));
    for (; row < rows; row++) total += term(row);
    store(out + column, total * scale, width - column);
  }
}

// out[outer, block, inner] = the sum of each block of the middle axis
void sumBlocks(const Sum& sum, int64_t blocks, int64_t blockLength, const Workers& workers) {
  const int64_t cost = lesser(sum.length, blockLength) * sum.inner + kLanes;
  workers.forRanges(sum.outer * blocks, cost, [&](int64_t begin, int64_t end) {
    const Sum c = sum;
    int64_t outer = begin / blocks, first = begin % blocks * blockLength;
    const auto withNextBlock = [&](const auto& body) INLINED {
      const float* x = c.x + (outer * c.length + first) * c.inner;
      const int64_t length = lesser(blockLength, c.length - first);
      first += blockLength;
      if (first >= c.length) {
        first = 0;
        outer++;
      }
      return body(x, length);
    };
    if (c.inner == 1) {
      for (int64_t item = begin; item < end; item += kLanes) {
        const auto run = [&](int lane) INLINED {
          return item + lane < end ? withNextBlock([](const float* x, int64_t length)
                                                       INLINED { return partsOfRun(x, length); })
                                   : Vector{};
        };
        store(c.out + item, foldRows(Plus{}, run) * c.scale, end - item);
      }
    } else {
      for (int64_t item = begin; item < end; item++) {
        withNextBlock([&](const float* x, int64_t length)
                          INLINED { sumRows(x, length, c.inner, c.scale, c.out + item * c.inner); });
      }
    }
  });
}

}  // namespace

template <>
void kernel<kIsa>(const Sum& c, const Workers& workers) {
  const int64_t blockLength = pieceLength(c);
  if (c.length <= blockLength) return sumBlocks(c, 1, blockLength, workers);
  const int64_t blocks = divideUp(c.length, blockLength);
  const Scratch partial(c.outer * blocks * c.inner);
  sumBlocks({c.outer, c.length, c.inner, 1, c.x, partial.data}, blocks, blockLength, workers);
  kernel<kIsa>(Sum{c.outer, blocks, c.inner, c.scale, partial.data, c.out}, workers);
}

}  // namespace fprompt::cpu
