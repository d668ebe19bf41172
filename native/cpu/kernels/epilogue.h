// Bias and activation, applied while a product's row is still in registers.
#pragma once

#include "cpu/kernels/simd.h"

namespace fprompt::cpu {
namespace {

class RowFinisher {
 public:
  RowFinisher(const Epilogue& epilogue, int64_t width) : bias_(width), slope_(epilogue.slope) {
    for (int64_t column = 0; column < width; column++) {
      bias_.data[column] = epilogue.bias ? epilogue.bias[column % epilogue.biasLength] : 0;
    }
  }

  SHARED Vector operator()(Vector product, int64_t column) const {
    return leaky(product + load(bias_.data + column), splat(slope_));
  }

 private:
  const Scratch bias_;
  const float slope_;
};

}  // namespace
}  // namespace fprompt::cpu
