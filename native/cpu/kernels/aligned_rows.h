// A matrix whose rows are read many times. A load that straddles two cache lines costs double, so it may be
// copied.
#pragma once

#include "cpu/kernels/simd.h"

namespace fprompt::cpu {
namespace {

// A matrix whose rows may be further apart than their width.
struct Rows {
  const float* data;
  int64_t stride;
};

class AlignedRows {
 public:
  // Unless it `pays`, the rows stay where they are.
  AlignedRows(const float* x, int64_t count, int64_t width, bool pays, const Workers& workers)
      : stride_(pays ? divideUp(width, kLanes) * kLanes : width),
        copy_(stride_ == width ? 0 : count * stride_),
        data_(stride_ == width ? x : copy_.data) {
    if (stride_ == width) return;
    workers.forRanges(count, stride_, [&](int64_t begin, int64_t end) {
      const int64_t stride = stride_;
      float* const to = copy_.data;
      for (int64_t row = begin; row < end; row++) {
        for (int64_t k = 0; k < stride; k += kLanes) store(to + row * stride + k, load(x + row * width + k));
      }
    });
  }

  operator Rows() const { return {data_, stride_}; }

 private:
  const int64_t stride_;
  const Scratch copy_;
  const float* const data_;
};

}  // namespace
}  // namespace fprompt::cpu
