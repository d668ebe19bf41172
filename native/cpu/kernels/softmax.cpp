// Softmax over rows, its gradient, and its fusion with the cross-entropy loss.
#include "cpu/kernels/vector_math.h"

namespace fprompt::cpu {
namespace {

// Each in every lane.
struct Normaliser {
  Vector largest, total;
};

SHARED Normaliser softmaxRow(const float* x, int64_t width, float* out) {
  const auto logits = [&](int64_t i) { return keepFirst(width - i, load(x + i), -VectorMath::kInfinity); };
  Vector largest = logits(0);
  for (int64_t i = kLanes; i < width; i += kLanes) largest = larger(largest, logits(i));
  largest = largestLane(largest);

  // The last vector stays in a register: it is the only one of a narrow row.
  const int64_t last = (width - 1) / kLanes * kLanes;
  const Vector tail = VectorMath::exp(logits(last) - largest);
  Vector total = tail;
  for (int64_t i = 0; i < last; i += kLanes) {
    const Vector powers = VectorMath::exp(load(x + i) - largest);
    store(out + i, powers);
    total += powers;
  }
  total = sumOfLanes(total);
  const Vector reciprocal = 1.0f / total;
  for (int64_t i = 0; i < last; i += kLanes) store(out + i, load(out + i) * reciprocal);
  store(out + last, tail * reciprocal, width - last);
  return {largest, total};
}

int64_t rowCost(int64_t width) { return 4 * (width + kLanes); }

}  // namespace

template <>
void kernel<kIsa>(const Softmax& command, const Workers& workers) {
  if (command.width == 0) return;
  workers.forRanges(command.rows, rowCost(command.width), [&](int64_t begin, int64_t end) {
    const Softmax c = command;
    for (int64_t row = begin; row < end; row++)
      softmaxRow(c.x + row * c.width, c.width, c.out + row * c.width);
  });
}

template <>
void kernel<kIsa>(const SoftmaxGradient& command, const Workers& workers) {
  workers.forRanges(command.rows, command.width + kLanes, [&](int64_t begin, int64_t end) {
    const SoftmaxGradient c = command;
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
    // One logarithm serves a vector's worth of rows.
    for (int64_t first = begin; first < end; first += kLanes) {
      const int64_t count = lesser(kLanes, end - first);
      float margins[kLanes] = {}, totals[kLanes] = {};
      for (int64_t i = 0; i < count; i++) {
        const int64_t offset = (first + i) * c.classes;
        const Normaliser normaliser = softmaxRow(c.logits + offset, c.classes, c.slopes + offset);
        margins[i] = normaliser.largest[0] - c.logits[offset + c.targets[first + i]];
        totals[i] = normaliser.total[0];
      }
      store(c.losses + first, load(margins) + VectorMath::log(load(totals)), count);
    }
    for (int64_t row = begin; row < end; row++) c.slopes[row * c.classes + c.targets[row]] -= 1;
  });
}

}  // namespace fprompt::cpu
