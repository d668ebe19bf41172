// The vector type of the instruction set that this file is being compiled for.
//
// Nothing in kernels/ may use a std:: template or any other inline function with external linkage: the
// linker keeps one copy of such a function, which might be the AVX-512 one.
#pragma once

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "cpu/workers.h"

namespace fprompt::cpu {
namespace {

#if defined(__AVX512F__)
constexpr Isa kIsa = Isa::avx512;
constexpr int kLanes = 16, kRegisters = 32;
#elif defined(__AVX2__)
constexpr Isa kIsa = Isa::avx2;
constexpr int kLanes = 8, kRegisters = 16;
#else
constexpr Isa kIsa = Isa::baseline;
constexpr int kLanes = 4, kRegisters = 16;
#endif

using Vector = float __attribute__((vector_size(kLanes * 4)));
using IntVector = int32_t __attribute__((vector_size(kLanes * 4)));

// Subtracting zero is exact even for -0, so the compiler drops it.
SHARED Vector splat(float value) { return value - Vector{}; }

SHARED IntVector laneNumbers() {
  IntVector numbers{};
  for (int lane = 0; lane < kLanes; lane++) numbers[lane] = lane;
  return numbers;
}

// May read past the end of a row or, thanks to the padding, of a buffer.
SHARED Vector load(const float* from) {
  Vector vector;
  __builtin_memcpy(&vector, from, sizeof vector);
  return vector;
}

SHARED IntVector load(const int32_t* from) {
  IntVector vector;
  __builtin_memcpy(&vector, from, sizeof vector);
  return vector;
}

// Writes the `wanted` lanes side by side, and returns how many they are. It may write a whole vector.
template <class Value, class Values>
SHARED int storeWhere(Value* to, Values values, IntVector wanted) {
#if defined(__AVX512F__)
  const __mmask16 mask = _mm512_movepi32_mask(__m512i(wanted));
  _mm512_storeu_si512(to, _mm512_maskz_compress_epi32(mask, __m512i(values)));
  return __builtin_popcount(mask);
#else
  int count = 0;
  for (int lane = 0; lane < kLanes; lane++) {
    to[count] = values[lane];
    count -= wanted[lane];
  }
  return count;
#endif
}

// from[index[lane]] in each lane.
SHARED Vector gather(const float* from, IntVector index) {
#if defined(__AVX512F__)
  return _mm512_mask_i32gather_ps(Vector{}, 0xffff, __m512i(index), from, sizeof(float));
#else
  Vector vector{};
  for (int lane = 0; lane < kLanes; lane++) vector[lane] = from[index[lane]];
  return vector;
#endif
}

using Four = float __attribute__((vector_size(16)));
using FourInts = int32_t __attribute__((vector_size(16)));

template <class Values, class Value>
SHARED Values loadFour(const Value* from) {
  Values values;
  __builtin_memcpy(&values, from, sizeof values);
  return values;
}

// splat(four[which]), with no load, where loads are the scarce resource.
SHARED Vector splatOneOf(Four four, int which) {
#if defined(__AVX512F__)
  return _mm512_maskz_permutexvar_ps(0xffff, _mm512_set1_epi32(which), _mm512_zextps128_ps512(four));
#else
  return splat(four[which]);
#endif
}

// two[0] in the even lanes and two[1] in the odd ones, by a single load.
SHARED Vector splatPair(const float* two) {
  using PairVector = int64_t __attribute__((vector_size(sizeof(Vector))));
  int64_t bits;
  __builtin_memcpy(&bits, two, sizeof bits);
  return Vector(bits + PairVector{});
}

// Combines neighbouring lanes: those of `low` fill the first half, and those of `high` the second.
template <class Combine>
SHARED Vector combinePairs(Vector low, Vector high, Combine combine) {
#ifdef __clang__
  Vector even{}, odd{};
  for (int lane = 0; lane < kLanes / 2; lane++) {
    even[lane] = low[2 * lane];
    odd[lane] = low[2 * lane + 1];
    even[lane + kLanes / 2] = high[2 * lane];
    odd[lane + kLanes / 2] = high[2 * lane + 1];
  }
  return combine(even, odd);
#else
  return combine(__builtin_shuffle(low, high, 2 * laneNumbers()),
                 __builtin_shuffle(low, high, 2 * laneNumbers() + 1));
#endif
}

struct Plus {
  SHARED Vector operator()(Vector a, Vector b) const { return a + b; }
};

struct Larger {
  SHARED Vector operator()(Vector a, Vector b) const { return a > b ? a : b; }
};

// Lane r combines all lanes of rowAt(r). That takes a third of the work of combining each row's by itself.
template <int count = kLanes, class Combine, class RowAt>
SHARED Vector foldRows(Combine combine, const RowAt& rowAt, int first = 0) {
  if constexpr (count == 1) {
    return rowAt(first);
  } else {
    const Vector low = foldRows<count / 2>(combine, rowAt, first);
    return combinePairs(low, foldRows<count / 2>(combine, rowAt, first + count / 2), combine);
  }
}

// vector[index[lane]] in each lane.
SHARED Vector permute(Vector vector, IntVector index) {
#ifdef __clang__
  Vector moved{};
  for (int lane = 0; lane < kLanes; lane++) moved[lane] = vector[index[lane]];
  return moved;
#else
  return __builtin_shuffle(vector, index);
#endif
}

// Lanes from `count` on become `filler`.
SHARED Vector keepFirst(int64_t count, Vector vector, float filler = 0) {
  return laneNumbers() < int32_t(lesser(count, kLanes)) ? vector : splat(filler);
}

SHARED void store(float* to, Vector vector) { __builtin_memcpy(to, &vector, sizeof vector); }

// Stores the first `count` lanes, or all if there are fewer.
SHARED void store(float* to, Vector vector, int64_t count) {
#if defined(__AVX512F__)
  _mm512_mask_storeu_ps(to, __mmask16((1u << lesser(count, kLanes)) - 1), vector);
#else
  if (count >= kLanes) return store(to, vector);
  for (int lane = 0; lane < kLanes - 1; lane++) {
    if (lane < count) to[lane] = vector[lane];
  }
#endif
}

SHARED Vector larger(Vector a, Vector b) { return a > b ? a : b; }

// Combines all lanes pairwise, leaving the result in each.
template <class Combine>
SHARED Vector acrossLanes(Vector vector, Combine combine) {
#pragma GCC unroll 4
  for (int distance = kLanes / 2; distance > 0; distance /= 2) {
    vector = combine(vector, permute(vector, laneNumbers() ^ distance));
  }
  return vector;
}

SHARED Vector sumOfLanes(Vector vector) { return acrossLanes(vector, Plus{}); }

SHARED Vector largestLane(Vector vector) { return acrossLanes(vector, Larger{}); }

// The lanes add up to the dot product.
SHARED Vector products(const float* a, const float* b, int64_t length) {
  const int64_t last = (length - 1) / kLanes * kLanes;
  Vector total = keepFirst(length - last, load(a + last) * load(b + last));
  for (int64_t i = 0; i < last; i += kLanes) total += load(a + i) * load(b + i);
  return total;
}

// The dot product, in every lane.
SHARED Vector dot(const float* a, const float* b, int64_t length) {
  return sumOfLanes(products(a, b, length));
}

// For a lambda that must be inlined, so that its vectors stay in registers.
#define INLINED __attribute__((always_inline))

template <int value>
struct Constant {
  constexpr operator int() const { return value; }
};

// Calls body(Constant<count>), for a count from 1 to `most`: loops over it then unroll into registers.
template <int most, class Body>
SHARED void withConstant(int64_t count, const Body& body) {
  if constexpr (most > 1) {
    if (count < most) return withConstant<most - 1>(count, body);
  }
  body(Constant<most>{});
}

}  // namespace
}  // namespace fprompt::cpu
