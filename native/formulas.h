// Every element-wise formula, once. T is float on the GPU and a SIMD vector on the CPU.
#pragma once

#include "shared_code.h"

// Name and value, from the operands a and b and the scalar k. In a gradient, a is the incoming gradient.
#define FPROMPT_FORMULAS(X)                             \
  X(fill, k)                                            \
  X(copy, a)                                            \
  X(add, a + b)                                         \
  X(subtract, a - b)                                    \
  X(multiply, (a * b))                                  \
  X(divide, a / b)                                      \
  X(scale, (a * k))                                     \
  X(shift, a + k)                                       \
  X(blend, a + (b - a) * k)                             \
  X(maximum, a < b ? b : a)                             \
  X(minimum, b < a ? b : a)                             \
  X(greater, a > b ? zero + 1.0f : zero)                \
  X(abs, magnitude(a))                                  \
  X(absGradient, b > zero ? a : (b < zero ? -a : zero)) \
  X(sqrt, Math::sqrt(a))                                \
  X(exp, Math::exp(a))                                  \
  X(log, Math::log(a))                                  \
  X(relu, a < zero ? zero : a)                          \
  X(leaky, leaky(a, k))                                 \
  X(addLeaky, leaky(a + b, k))                          \
  X(leakyGradient, b > zero ? a : a * k)                \
  X(elu, a > zero ? a : Math::exp(a) - 1.0f)            \
  X(eluGradient, b > zero ? a : a * (b + 1.0f))         \
  X(sigmoid, sigmoid<Math>(a))                          \
  X(sigmoidGradient, (a * b * (1.0f - b)))              \
  X(tanh, 2.0f * sigmoid<Math>(2.0f * a) - 1.0f)        \
  X(tanhGradient, (a * (1.0f - b * b)))                 \
  X(binaryCrossEntropy, softplus<Math>(a) - a * b)      \
  X(binaryCrossEntropySlope, sigmoid<Math>(a) - b)

namespace fprompt {

enum class Formula {
#define X(name, value) name,
  FPROMPT_FORMULAS(X)
#undef X
};

template <class T>
SHARED T magnitude(T x) {
  return x < T{} ? -x : x;
}

template <class T>
SHARED T leaky(T x, T slope) {
  return x > T{} ? x : x * slope;
}

template <class Math, class T>
SHARED T sigmoid(T x) {
  return 1.0f / (1.0f + Math::exp(-x));
}

template <class Math, class T>
SHARED T softplus(T x) {
  return (x > T{} ? x : T{}) + Math::log(1.0f + Math::exp(-magnitude(x)));
}

// Math supplies exp, log and sqrt for T.
template <Formula formula, class Math, class T>
SHARED T evaluate([[maybe_unused]] T a, [[maybe_unused]] T b, [[maybe_unused]] T k) {
  [[maybe_unused]] const T zero{};
#define X(name, value) \
  if constexpr (formula == Formula::name) return value;
  FPROMPT_FORMULAS(X)
#undef X
}

}  // namespace fprompt
