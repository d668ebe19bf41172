// Softmax over rows, its gradient, and its fusion with the cross-entropy loss.
#include "cpu/kernels/vector_math.h"

namespace fprompt::cpu {
namespace {

// Rows go in batches, so that each pass's stores have landed before the next one reads them.
constexpr int64_t kBatchRows = 128;

// Of each row in a batch: its largest logit, and the sum of its powers.
struct Normalisers {
  float largest[kBatchRows], total[kBatchRows];
};

// Rows no wider than a vector. A group of kLanes of them fills `width` vectors, with no lane idle.
class NarrowRows {
 public:
  NarrowRows(int64_t rows, int64_t width) : rows_(rows), width_(width) {}

  // Lane r combines rowAt(offset) of row top + r. Rows past the end repeat the last one.
  template <class Combine, class RowAt>
  SHARED Vector fold(int64_t top, Combine combine, float neutral, const RowAt& rowAt) const {
    return foldRows(combine, [&](int r) INLINED {
      return keepFirst(width_, rowAt(lesser(top + r, rows_ - 1) * width_), neutral);
    });
  }

  // Stores value(offset, each lane's own row of perRow) over the group's cells.
  template <class Value>
  SHARED void fill(float* out, int64_t top, Vector perRow, const Value& value) const {
    const int64_t end = lesser(top + kLanes, rows_) * width_;
    const float reciprocal = 1 / float(width_);
    Vector cell = __builtin_convertvector(laneNumbers(), Vector) + 0.5f;
    for (int64_t at = top * width_; at < end; at += kLanes, cell += float(kLanes)) {
      const IntVector row = __builtin_convertvector(cell * reciprocal, IntVector);
      store(out + at, value(at, permute(perRow, row)), end - at);
    }
  }

 private:
  const int64_t rows_, width_;
};

void softmaxOfNarrow(const float* x, int64_t count, int64_t width, float* out, Normalisers& found) {
  const NarrowRows rows(count, width);
  for (int64_t top = 0; top < count; top += kLanes) {
    const auto logits = [&](int64_t at) INLINED { return load(x + at); };
    store(found.largest + top, rows.fold(top, Larger{}, -VectorMath::kInfinity, logits));
  }
  for (int64_t top = 0; top < count; top += kLanes) {
    rows.fill(out, top, load(found.largest + top),
              [&](int64_t at, Vector largest) INLINED { return VectorMath::exp(load(x + at) - largest); });
  }
  for (int64_t top = 0; top < count; top += kLanes) {
    store(found.total + top, rows.fold(top, Plus{}, 0, [&](int64_t at) INLINED { return load(out + at); }));
  }
  for (int64_t top = 0; top < count; top += kLanes) {
    rows.fill(out, top, 1.0f / load(found.total + top),
              [&](int64_t at, Vector reciprocal) INLINED { return load(out + at) * reciprocal; });
  }
}

void softmaxOfWide(const float* x, int64_t count, int64_t width, float* out, Normalisers& found) {
  for (int64_t row = 0; row < count; row++, x += width, out += width) {
    const auto logits = [&](int64_t i) { return keepFirst(width - i, load(x + i), -VectorMath::kInfinity); };
    Vector largest = logits(0), total{};
    for (int64_t i = kLanes; i < width; i += kLanes) largest = larger(largest, logits(i));
    largest = largestLane(largest);
    for (int64_t i = 0; i < width; i += kLanes) {
      const Vector powers = VectorMath::exp(logits(i) - largest);
      store(out + i, powers, width - i);
      total += powers;
    }
    total = sumOfLanes(total);
    const Vector reciprocal = 1.0f / total;
    for (int64_t i = 0; i < width; i += kLanes) store(out + i, load(out + i) * reciprocal, width - i);
    found.largest[row] = largest[0];
    found.total[row] = total[0];
  }
}

// Calls then(first, count, normalisers) after each batch of the rows [begin, end).
template <class Then>
SHARED void softmaxRows(const float* x, int64_t width, float* out, int64_t begin, int64_t end,
                        const Then& then) {
  Normalisers found{};
  for (int64_t first = begin; first < end; first += kBatchRows) {
    const int64_t count = lesser(kBatchRows, end - first);
    (width <= kLanes ? softmaxOfNarrow : softmaxOfWide)(x + first * width, count, width, out + first * width,
                                                        found);
    then(first, count, found);
  }
}

void softmaxGradientOfNarrow(const SoftmaxGradient c, int64_t begin, int64_t end) {
  const NarrowRows rows(end, c.width);
  for (int64_t top = begin; top < end; top += kLanes) {
    const auto product = [&](int64_t at) INLINED { return load(c.gradient + at) * load(c.y + at); };
    rows.fill(c.out, top, rows.fold(top, Plus{}, 0, product), [&](int64_t at, Vector expected) INLINED {
      return load(c.y + at) * (load(c.gradient + at) - expected);
    });
  }
}

int64_t rowCost(int64_t width) { return 4 * width + kLanes; }

}  // namespace

template <>
void kernel<kIsa>(const Softmax& command, const Workers& workers) {
  if (command.width == 0) return;
  workers.forRanges(command.rows, rowCost(command.width), [&](int64_t begin, int64_t end) {
    softmaxRows(command.x, command.width, command.out, begin, end, [](int64_t, int64_t, Normalisers&) {});
  });
}

template <>
void kernel<kIsa>(const SoftmaxGradient& command, const Workers& workers) {
  workers.forRanges(command.rows, command.width + kLanes, [&](int64_t begin, int64_t end) {
    const SoftmaxGradient c = command;
    if (c.width <= kLanes) return softmaxGradientOfNarrow(c, begin, end);
    for (int64_t row = begin; row < end; row++) {
      const float *gradient = c.gradient + row * c.width, *y = c.y + row * c.width;
      const Vector expected = dot(gradient, y, c.width);
      for (int64_t i = 0; i < c.width; i += kLanes) {
        store(c.out + row * c.width + i, load(y + i) * (load(gradient + i) - expected), c.width - i);
      }
    }
  });
}

template <>
void kernel<kIsa>(const CrossEntropy& command, const Workers& workers) {
  workers.forRanges(command.rows, rowCost(command.classes), [&](int64_t begin, int64_t end) {
    const CrossEntropy c = command;
    softmaxRows(c.logits, c.classes, c.slopes, begin, end,
                [&](int64_t first, int64_t count, Normalisers& found) {
                  for (int64_t i = 0; i < count; i++) {
                    const int64_t target = (first + i) * c.classes + c.targets[first + i];
                    found.largest[i] -= c.logits[target];
                    c.slopes[target] -= 1;
                  }
                  for (int64_t i = 0; i < count; i += kLanes) {
                    store(c.losses + first + i,
                          load(found.largest + i) + VectorMath::log(load(found.total + i)), count - i);
                  }
                });
  });
}

}  // namespace fprompt::cpu
