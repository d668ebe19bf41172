// Element-wise formulas over broadcast operands, and row gathering.
#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/pack.cuh"

namespace fprompt::cuda {
namespace {

struct ScalarMath {
  SHARED static float exp(float x) { return expf(x); }
  SHARED static float log(float x) { return logf(x); }
  SHARED static float sqrt(float x) { return sqrtf(x); }
};

// Every thread takes the same branch, so one kernel serves all formulas at next to no cost.
template <int size>
__device__ Pack<size> apply(Formula formula, Pack<size> a, Pack<size> b, float k) {
  switch (formula) {
#define X(name, value) \
  case Formula::name:  \
    return Pack<size>::of([&](int i) { return evaluate<Formula::name, ScalarMath>(a.at[i], b.at[i], k); });
    FPROMPT_FORMULAS(X)
#undef X
  }
  return {};
}

template <class T>
__device__ T* address(const Strided<T>& view, const int64_t (&at)[3]) {
  return view.data + at[0] * view.strides[0] + at[1] * view.strides[1] + at[2] * view.strides[2];
}

template <int size>
__device__ Pack<size> operand(const Strided<const float>& view, const int64_t (&at)[3]) {
  const float* first = address(view, at);
  return view.strides[2] == 0 ? Pack<size>::of([&](int) { return *first; }) : Pack<size>::load(first);
}

template <class T>
bool holdsWidePacks(const Strided<T>& view) {
  const bool aligned = reinterpret_cast<uintptr_t>(view.data) % sizeof(Pack<kWidePack>) == 0;
  return view.strides[2] == 0 ||
         (aligned && view.strides[0] % kWidePack == 0 && view.strides[1] % kWidePack == 0);
}

template <int size>
void mapPacks(const Map& c, Context& context) {
  const int64_t rows = c.shape[0] * c.shape[1];
  forEach(context, rows * c.shape[2] / size, [=] __device__(int64_t pack) {
    const int64_t row = rows == 1 ? 0 : pack * size / c.shape[2];
    const int64_t plane = c.shape[1] == 1 ? row : row / c.shape[1];
    const int64_t at[3] = {plane, row - plane * c.shape[1], pack * size - row * c.shape[2]};
    Pack<size> a{}, b{};
    // A fill's operands are its own unwritten output.
    if (c.formula != Formula::fill) {
      a = operand<size>(c.a, at);
      b = operand<size>(c.b, at);
    }
    apply(c.formula, a, b, c.scalar).store(address(c.out, at));
  });
}

template <int size>
void gatherPacks(const Gather& c, Context& context) {
  forEach(context, c.rows * c.width / size, [=] __device__(int64_t pack) {
    const int64_t row = pack * size / c.width, column = pack * size - row * c.width;
    Pack<size> total{};
    for (int64_t term = 0; term < c.terms; term++) {
      const int64_t source = c.index[row * c.terms + term];
      if (source < 0 || source >= c.sourceRows) continue;
      const Pack<size> part = Pack<size>::load(c.x + source * c.width + column);
      for (int i = 0; i < size; i++) total.at[i] += part.at[i];
    }
    total.store(c.out + pack * size);
  });
}

}  // namespace

template <>
void kernel(const Map& c, Context& context) {
  const bool wide =
      c.shape[2] % kWidePack == 0 && holdsWidePacks(c.a) && holdsWidePacks(c.b) && holdsWidePacks(c.out);
  (wide ? mapPacks<kWidePack> : mapPacks<1>)(c, context);
}

template <>
void kernel(const Gather& c, Context& context) {
  (c.width % kWidePack == 0 ? gatherPacks<kWidePack> : gatherPacks<1>)(c, context);
}

}  // namespace fprompt::cuda
