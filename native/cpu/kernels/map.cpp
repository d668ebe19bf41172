// Element-wise formulas over broadcast operands, and row gathering.
#include "cpu/kernels/vector_math.h"

namespace fprompt::cpu {
namespace {

// Rows are gathered from all over, so each is asked for well before it is needed.
constexpr int64_t kFetchAhead = 32;

constexpr int kStripVectors = 4;

SHARED Vector operand(const float* row, bool repeats, int64_t column) {
  return repeats ? splat(*row) : load(row + column);
}

// A box of the three axes, which spans all of the middle one.
struct Box {
  int64_t begin[3], end[3];
};

// Calls body(a, b, out) for each row of the box, in the order of memory.
template <class Body>
SHARED void forRows(const Map& c, const Box& box, const Body& body) {
  const auto start = [&](const auto& view) {
    return view.data + box.begin[0] * view.strides[0] + box.begin[2] * view.strides[2];
  };
  const float *a = start(c.a), *b = start(c.b);
  float* out = start(c.out);
  for (int64_t i = box.begin[0]; i < box.end[0]; i++) {
    body(a, b, out);
    for (int64_t j = 1; j < c.shape[1]; j++)
      body(a + j * c.a.strides[1], b + j * c.b.strides[1], out + j * c.out.strides[1]);
    a += c.a.strides[0];
    b += c.b.strides[0];
    out += c.out.strides[0];
  }
}

template <Formula formula>
void mapBox(const Map c, const Box box) {
  const Vector scalar = splat(c.scalar);
  const bool aRepeats = c.a.strides[2] == 0, bRepeats = c.b.strides[2] == 0;
  const auto valueAt = [&](const float* a, const float* b, int64_t k) INLINED {
    return evaluate<formula, VectorMath>(operand(a, aRepeats, k), operand(b, bRepeats, k), scalar);
  };
  const int64_t width = box.end[2] - box.begin[2];
  if (width <= kLanes) {
    return forRows(c, box, [&](const float* a, const float* b, float* out) INLINED {
      store(out, valueAt(a, b, 0), width);
    });
  }
  const int64_t last = (width - 1) / kLanes * kLanes;
  forRows(c, box, [&](const float* a, const float* b, float* out) INLINED {
    for (int64_t k = 0; k < last; k += kLanes) store(out + k, valueAt(a, b, k));
    store(out + last, valueAt(a, b, last), width - last);
  });
}

// Some columns of some rows.
template <int vectors>
void gatherStrip(const Gather c, int64_t first, int64_t begin, int64_t end) {
  const int32_t* source = c.index + begin * c.terms;
  const float* x = c.x + first;
  for (int64_t row = begin; row < end; row++) {
    Vector total[vectors] = {};
    for (int64_t term = 0; term < c.terms; term++, source++) {
      const float* coming = x + source[kFetchAhead] * c.width;
      for (int offset = 0; offset < vectors * kLanes + 15; offset += 16)
        __builtin_prefetch(coming + lesser(offset, vectors * kLanes - 1));
      if (uint64_t(*source) >= uint64_t(c.sourceRows)) continue;
      for (int v = 0; v < vectors; v++) total[v] += load(x + *source * c.width + v * kLanes);
    }
    for (int v = 0; v < vectors; v++) {
      const int64_t column = first + v * kLanes;
      store(c.out + row * c.width + column, total[v], v + 1 < vectors ? kLanes : c.width - column);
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
    for (int64_t first = 0; first < command.width; first += kStripVectors * kLanes) {
      withConstant<kStripVectors>(divideUp(command.width - first, kLanes),
                                  [&](auto vectors) { gatherStrip<vectors>(command, first, begin, end); });
    }
  });
}

}  // namespace fprompt::cpu
