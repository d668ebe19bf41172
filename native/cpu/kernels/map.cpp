// Element-wise formulas over broadcast operands, and row gathering.
#include "cpu/kernels/vector_math.h"

namespace fprompt::cpu {
namespace {

// Rows are gathered from all over, so each is asked for well before it is needed.
constexpr int64_t kFetchAhead = 32;

SHARED Vector operand(const float* row, bool repeats, int64_t column) {
  return repeats ? splat(*row) : load(row + column);
}

// A box of the three axes.
struct Box {
  int64_t begin[3], end[3];
};

template <Formula formula>
void mapBox(const Map c, const Box box) {
  const Vector scalar = splat(c.scalar);
  const bool aRepeats = c.a.strides[2] == 0, bRepeats = c.b.strides[2] == 0;
  for (int64_t j = box.begin[1]; j < box.end[1]; j++) {
    for (int64_t i = box.begin[0]; i < box.end[0]; i++) {
      const float* a = c.a.data + i * c.a.strides[0] + j * c.a.strides[1];
      const float* b = c.b.data + i * c.b.strides[0] + j * c.b.strides[1];
      float* out = c.out.data + i * c.out.strides[0] + j * c.out.strides[1];
      for (int64_t k = box.begin[2]; k < box.end[2]; k += kLanes) {
        const Vector value =
            evaluate<formula, VectorMath>(operand(a, aRepeats, k), operand(b, bRepeats, k), scalar);
        store(out + k, value, box.end[2] - k);
      }
    }
  }
}

constexpr void (*kBoxMappers[])(Map, Box) = {
#define X(name, value) mapBox<Formula::name>,
    FPROMPT_FORMULAS(X)
#undef X
};

}  // namespace

template <>
void kernel<kIsa>(const Map& c, const Workers& workers) {
  if (c.shape[0] == 0 || c.shape[1] == 0 || c.shape[2] == 0) return;
  const int axis = c.shape[0] > 1 ? 0 : 2;
  const int64_t costPerItem = axis == 0 ? c.shape[1] * divideUp(c.shape[2], kLanes) * kLanes : c.shape[1];
  workers.forRanges(c.shape[axis], costPerItem, [&](int64_t begin, int64_t end) {
    Box box{{0, 0, 0}, {c.shape[0], c.shape[1], c.shape[2]}};
    box.begin[axis] = begin;
    box.end[axis] = end;
    kBoxMappers[int(c.formula)](c, box);
  });
}

template <>
void kernel<kIsa>(const Gather& command, const Workers& workers) {
  workers.forRanges(command.rows, command.terms * (command.width + kLanes), [&](int64_t begin, int64_t end) {
    const Gather c = command;
    for (int64_t row = begin; row < end; row++) {
      const int32_t* sources = c.index + row * c.terms;
      for (int64_t k = 0; k < c.width; k += kLanes) {
        Vector total{};
        for (int64_t term = 0; term < c.terms; term++) {
          const float* coming = c.x + sources[term + kFetchAhead] * c.width + k;
          __builtin_prefetch(coming);
          __builtin_prefetch(coming + kLanes - 1);
          if (sources[term] >= 0 && sources[term] < c.sourceRows)
            total += load(c.x + sources[term] * c.width + k);
        }
        store(c.out + row * c.width + k, total, c.width - k);
      }
    }
  });
}

}  // namespace fprompt::cpu
