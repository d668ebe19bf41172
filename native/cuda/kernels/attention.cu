// Graph attention and its gradient. An entry's weight is worked out again wherever it is needed.
#include <cfloat>
#include <cmath>

#include "cuda/kernels/pattern.cuh"

namespace fprompt::cuda {
namespace {

// An entry's share of its target's attention, and the leaky slope at its score.
struct Weight {
  float share, slope;
};

// `target` and `source` count views: node * views + view.
template <class Command>
__device__ Weight weigh(const Command& c, int64_t entry, int64_t target, int64_t source) {
  const float value = c.values[entry], sum = c.target[target] + c.source[source];
  const float slope = sum > 0 ? 1 : c.slope;
  return {value == 0 ? 0 : value * expf(sum * slope - c.logTotals[target]), slope};
}

// Fills logTotals, and the mean of each row's slopes under its attention.
void normaliseRows(const Attention& c, float* meanSlopes, Context& context) {
  const int lanes = c.pattern.longestRow > kHubEntries ? kWarp : lanesFor(c.pattern.entries / c.pattern.rows);
  forEachTeam(context, c.pattern.rows * c.views, lanes, [=] __device__(int64_t target, Team team) {
    const int64_t row = target / c.views, view = target % c.views;
    const auto forEntries = [&](auto visit) {
      for (int64_t entry = c.pattern.rowStart[row] + team.lane; entry < c.pattern.rowStart[row + 1];
           entry += team.size) {
        const float sum = c.target[target] + c.source[c.pattern.column[entry] * c.views + view];
        if (c.values[entry] != 0) visit(c.values[entry], sum, sum > 0 ? 1 : c.slope);
      }
    };
    float largest = -FLT_MAX, total = 0, slopedTotal = 0;
    forEntries([&](float, float sum, float slope) { largest = fmaxf(largest, sum * slope); });
    largest = team.largest(largest);
    forEntries([&](float value, float sum, float slope) {
      const float weight = value * expf(sum * slope - largest);
      total += weight;
      slopedTotal += weight * slope;
    });
    total = team.sum(total);
    slopedTotal = team.sum(slopedTotal);
    if (team.lane != 0) return;
    c.logTotals[target] = total == 0 ? 0 : largest + logf(total);
    meanSlopes[target] = total == 0 ? 0 : slopedTotal / total;
  });
}

// Sums each row twice in one launch, side by side: term(row, entry, column, whether it is the second sum).
template <int size, class Term>
void sumRowsTwice(Context& context, Pattern pattern, int64_t width, Term term, float* first, float* second) {
  const auto eitherTerm = [=] __device__(int64_t row, int64_t entry, int64_t column) {
    return term(row, entry, column < width ? column : column - width, column >= width);
  };
  const auto finish = [=] __device__(int64_t row, int64_t column, Pack<size> total) {
    total.store((column < width ? first + column : second + (column - width)) + row * width);
  };
  sumRows<size>(context, pattern, 2 * width, eitherTerm, finish);
}

template <int size>
void sumMessages(const Attention& c, const float* meanSlopes, Context& context) {
  const int64_t stride = c.views * c.width;
  const auto term = [=] __device__(int64_t row, int64_t entry, int64_t column, bool ofTangent) {
    const int64_t view = uint32_t(column) / uint32_t(c.width), target = row * c.views + view;
    const int64_t node = c.pattern.column[entry];
    const Weight weight = weigh(c, entry, target, node * c.views + view);
    const float factor = ofTangent ? weight.share * (weight.slope - meanSlopes[target]) : weight.share;
    return Pack<size>::load(c.messages + node * stride + column) * factor;
  };
  sumRowsTwice<size>(context, c.pattern, stride, term, c.out, c.tangents);
}

// Fills ofTarget, and each target's gradient . out, spread evenly over the width.
void dotTargets(const AttentionGradient& c, float* expected, Context& context) {
  const int64_t targets = c.pattern.columns * c.views;
  forEachTeam(context, targets, lanesFor(c.width / 2), [=] __device__(int64_t target, Team team) {
    float withOut = 0, withTangent = 0;
    for (int64_t i = target * c.width + team.lane; i < (target + 1) * c.width; i += team.size) {
      withOut += c.gradient[i] * c.out[i];
      withTangent += c.gradient[i] * c.tangents[i];
    }
    withOut = team.sum(withOut);
    withTangent = team.sum(withTangent);
    if (team.lane != 0) return;
    expected[target] = withOut / float(c.width);
    c.ofTarget[target] = withTangent;
  });
}

// Fills ofMessages, and the parts that add up to ofSource along the width.
template <int size>
void sumGradients(const AttentionGradient& c, const float* expected, float* parts, Context& context) {
  const int64_t stride = c.views * c.width;
  const auto term = [=] __device__(int64_t row, int64_t entry, int64_t column, bool ofSource) {
    const int64_t view = uint32_t(column) / uint32_t(c.width), node = c.pattern.column[entry];
    const int64_t target = node * c.views + view;
    const Weight weight = weigh(c, entry, target, row * c.views + view);
    const Pack<size> gradient = Pack<size>::load(c.gradient + node * stride + column);
    if (!ofSource) return gradient * weight.share;
    const Pack<size> message = Pack<size>::load(c.messages + row * stride + column);
    const auto part = [&](int i) { return gradient.at[i] * message.at[i] - expected[target]; };
    return Pack<size>::of(part) * (weight.share * weight.slope);
  };
  sumRowsTwice<size>(context, c.pattern, stride, term, c.ofMessages, parts);
}

}  // namespace

template <>
void kernel(const Attention& c, Context& context) {
  if (c.pattern.rows * c.views * c.width == 0) return;
  const Owned<float> meanSlopes = context.scratch<float>(c.pattern.rows * c.views);
  normaliseRows(c, meanSlopes.get(), context);
  (c.width % kWidePack == 0 ? sumMessages<kWidePack> : sumMessages<1>)(c, meanSlopes.get(), context);
}

template <>
void kernel(const AttentionGradient& c, Context& context) {
  const int64_t sources = c.pattern.rows * c.views;
  const Owned<float> expected = context.scratch<float>(c.pattern.columns * c.views);
  const Owned<float> parts = context.scratch<float>(sources * c.width);
  dotTargets(c, expected.get(), context);
  if (sources * c.width > 0) {
    const auto sum = c.width % kWidePack == 0 ? sumGradients<kWidePack> : sumGradients<1>;
    sum(c, expected.get(), parts.get(), context);
  }
  kernel(Sum{sources, c.width, 1, 1, parts.get(), c.ofSource}, context);
}

}  // namespace fprompt::cuda
