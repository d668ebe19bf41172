// Neighbouring floats that one instruction loads or stores.
#pragma once

#include <cuda_runtime.h>

namespace fprompt::cuda {

// Buffers are aligned, so rows whose width is a multiple of this are too.
inline constexpr int kWidePack = 4;

template <int size>
struct alignas(sizeof(float) * size) Pack {
  float at[size];

  __device__ static Pack load(const float* from) { return *reinterpret_cast<const Pack*>(from); }

  // nvcc splits a plain copy of a wide pack into four stores.
  __device__ void store(float* to) const {
    if constexpr (size == kWidePack) {
      __stwb(reinterpret_cast<float4*>(to), float4{at[0], at[1], at[2], at[3]});
    } else {
      *reinterpret_cast<Pack*>(to) = *this;
    }
  }

  // The pack whose values are value(0), value(1) and so on.
  template <class Value>
  __device__ static Pack of(Value value) {
    Pack pack;
#pragma unroll
    for (int i = 0; i < size; i++) pack.at[i] = value(i);
    return pack;
  }

  __device__ Pack operator+(Pack other) const {
    return of([&](int i) { return at[i] + other.at[i]; });
  }

  __device__ Pack operator*(float factor) const {
    return of([&](int i) { return at[i] * factor; });
  }
};

}  // namespace fprompt::cuda
