// exp, log and sqrt of a vector, to within a few units in the last place.
#pragma once

#include "cpu/kernels/simd.h"

namespace fprompt::cpu {
namespace {

struct VectorMath {
  static constexpr float kInfinity = __builtin_inff();

  // exp(x) = 2^n exp(r) with |r| <= log(2) / 2, where seven terms of the series are enough.
  static SHARED Vector exp(Vector x) {
    constexpr float kLog2E = 1.44269504f, kLn2High = 0.693359375f, kLn2Low = -2.12194440e-4f;
    // Adding this leaves the nearest whole number in the low bits.
    constexpr float kRounder = 0x1.8p23f;
    const Vector shifted = x * kLog2E + kRounder;
    const Vector n = shifted - kRounder;
    const Vector r = x - n * kLn2High - n * kLn2Low;
    Vector series = splat(1.0f / 720);
    constexpr float kCoefficients[] = {1.0f / 120, 1.0f / 24, 1.0f / 6, 0.5f, 1.0f, 1.0f};
    for (const float coefficient : kCoefficients) series = series * r + coefficient;
    const Vector result = series * Vector((IntVector(shifted) + 127) << 23);
    return x < -87.0f ? Vector{} : (x > 88.3f ? splat(kInfinity) : result);
  }

  // log(x) = n log(2) + 2 atanh(s), with x = 2^n m, m near 1 and s = (m - 1) / (m + 1).
  static SHARED Vector log(Vector x) {
    constexpr int32_t kBitsOfRootHalf = 0x3f3504f3;
    const IntVector n = (IntVector(x) - kBitsOfRootHalf) >> 23;
    const Vector m = Vector(IntVector(x) - (n << 23));
    const Vector s = (m - 1.0f) / (m + 1.0f);
    Vector series = splat(2.0f / 9);
    constexpr float kCoefficients[] = {2.0f / 7, 2.0f / 5, 2.0f / 3, 2.0f};
    for (const float coefficient : kCoefficients) series = series * (s * s) + coefficient;
    const Vector result = __builtin_convertvector(n, Vector) * 0.693147181f + series * s;
    const Vector notPositive = x == 0.0f ? splat(-kInfinity) : splat(__builtin_nanf(""));
    return x > 0.0f ? (x < kInfinity ? result : x) : notPositive;
  }

  static SHARED Vector sqrt(Vector x) {
    for (int lane = 0; lane < kLanes; lane++) x[lane] = __builtin_sqrtf(x[lane]);
    return x;
  }
};

}  // namespace
}  // namespace fprompt::cpu
