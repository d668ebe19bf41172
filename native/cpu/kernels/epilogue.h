// Bias and activation, applied while a product's row is still in registers.
#pragma once

#include "cpu/kernels/simd.h"

namespace fprompt::cpu {
namespace {

struct VectorFinisher {
  Vector bias, slope;

  SHARED Vector operator()(Vector product) const { return leaky(product + bias, slope); }
};

class RowFinisher {
 public:
  RowFinisher(const Epilogue& epilogue, int64_t width) : bias_(width), slope_(epilogue.slope) {
    const int64_t length = epilogue.bias ? epilogue.biasLength : width;
    for (int64_t first = 0; first < width; first += length) {
      for (int64_t i = 0; i < length; i += kLanes)
        store(bias_.data + first + i, epilogue.bias ? load(epilogue.bias + i) : Vector{});
    }
  }

  SHARED VectorFinisher at(int64_t column) const { return {load(bias_.data + column), splat(slope_)}; }

  SHARED Vector operator()(Vector product, int64_t column) const { return at(column)(product); }

 private:
  const Scratch bias_;
  const float slope_;
};

}  // namespace
}  // namespace fprompt::cpu
