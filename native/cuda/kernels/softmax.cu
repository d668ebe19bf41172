// Softmax over rows, its gradient, and its fusion with the cross-entropy loss. A team takes a row.
#include <cmath>

#include "cuda/kernels/launch.cuh"

namespace fprompt::cuda {
namespace {

struct Normaliser {
  float largest, total;

  __device__ Normaliser(const float* x, int64_t width, const Team& team) : largest(-INFINITY), total(0) {
    for (int64_t i = team.lane; i < width; i += team.size) largest = fmaxf(largest, x[i]);
    largest = team.largest(largest);
    for (int64_t i = team.lane; i < width; i += team.size) total += expf(x[i] - largest);
    total = team.sum(total);
  }

  __device__ float probability(float logit) const { return expf(logit - largest) / total; }
};

// About two values to a lane.
int teamFor(int64_t width) { return lanesFor(width / 2); }

}  // namespace

template <>
void kernel(const Softmax& c, Context& context) {
  forEachTeam(context, c.rows, teamFor(c.width), [=] __device__(int64_t row, Team team) {
    const float* x = c.x + row * c.width;
    const Normaliser normaliser(x, c.width, team);
    for (int64_t i = team.lane; i < c.width; i += team.size) {
      c.out[row * c.width + i] = normaliser.probability(x[i]);
    }
  });
}

template <>
void kernel(const SoftmaxGradient& c, Context& context) {
  forEachTeam(context, c.rows, teamFor(c.width), [=] __device__(int64_t row, Team team) {
    const float *gradient = c.gradient + row * c.width, *y = c.y + row * c.width;
    float share = 0;
    for (int64_t i = team.lane; i < c.width; i += team.size) share += gradient[i] * y[i];
    const float expected = team.sum(share);
    for (int64_t i = team.lane; i < c.width; i += team.size) {
      c.out[row * c.width + i] = y[i] * (gradient[i] - expected);
    }
  });
}

template <>
void kernel(const CrossEntropy& c, Context& context) {
  forEachTeam(context, c.rows, teamFor(c.classes), [=] __device__(int64_t row, Team team) {
    const float* logits = c.logits + row * c.classes;
    const int32_t target = c.targets[row];
    const Normaliser normaliser(logits, c.classes, team);
    for (int64_t i = team.lane; i < c.classes; i += team.size) {
      c.slopes[row * c.classes + i] = normaliser.probability(logits[i]) - float(i == target);
    }
    if (team.lane == 0) c.losses[row] = normaliser.largest - logits[target] + logf(normaliser.total);
  });
}

}  // namespace fprompt::cuda
