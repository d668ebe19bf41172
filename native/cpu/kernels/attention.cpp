// Graph attention and its gradient. Exponentials run across a row's entries, and sums along its width.
//
// With a_ij the attention, l_ij the leaky slope at its score, h the messages and g the gradient of out:
//   tangents[i]   = sum_j a_ij l_ij h_j - out[i] sum_j a_ij l_ij
//   ofTarget[i]   = g_i . tangents[i]
//   ofMessages[j] = sum_i a_ij g_i
//   ofSource[j]   = h_j . sum_i a_ij l_ij g_i - sum_i a_ij l_ij (g_i . out[i])
// So no entry needs a dot product of its own.
#include "cpu/kernels/entry_weights.h"
#include "cpu/kernels/vector_math.h"

namespace fprompt::cpu {
namespace {

// A vector's worth of a row's entries. Those past its end have the value 0.
struct Entries {
  Vector values;
  // Of the columns' scores, in the first view.
  IntVector places;

  template <class Command>
  SHARED Entries(const Command& c, int64_t entry, int64_t end)
      : values(keepFirst(end - entry, load(c.values + entry))) {
    __builtin_memcpy(&places, c.pattern.column + entry, sizeof places);
    places = (laneNumbers() < int32_t(end - entry) ? places : IntVector{}) * int32_t(c.views);
  }

  // A score of minus infinity marks an absent entry.
  SHARED Vector present(Vector scores) const {
    return values != 0.0f ? scores : splat(-VectorMath::kInfinity);
  }
};

SHARED Vector slopesAt(Vector scores, float slope) { return scores > 0.0f ? splat(1) : splat(slope); }

// Calls body(weights, first row, end row, view) on batches of rows.
template <class Command, class Body>
void forBatches(const Command& c, const Workers& workers, const Body& body) {
  workers.forRows(c.pattern, 2 * c.views * (c.width + kLanes), [&](int64_t begin, int64_t end) {
    for (int64_t first = begin; first < end; first += kBatchRows) {
      const int64_t last = lesser(first + kBatchRows, end);
      const EntryWeights weights(c.pattern, first, last);
      for (int64_t view = 0; view < c.views; view++) body(c, weights, first, last, view);
    }
  });
}

// Of a row's weights, each divided by exp(largest).
struct Totals {
  float largest, plain, sloped;
};

SHARED Totals weighSources(const Attention& c, const EntryWeights& weights, int64_t row, int64_t view) {
  const int64_t begin = c.pattern.rowStart[row], end = c.pattern.rowStart[row + 1];
  Vector largest = splat(-__FLT_MAX__);
  for (int64_t entry = begin; entry < end; entry += kLanes) {
    const Entries entries(c, entry, end);
    const Vector sums = c.target[row * c.views + view] + gather(c.source + view, entries.places);
    const Vector scores = entries.present(leaky(sums, splat(c.slope)));
    store(weights.plain(entry), scores);
    largest = larger(largest, scores);
  }
  largest = largestLane(largest);

  Vector plainTotal{}, slopedTotal{};
  for (int64_t entry = begin; entry < end; entry += kLanes) {
    const Vector scores = load(weights.plain(entry));
    const Vector plain = Entries(c, entry, end).values * VectorMath::exp(scores - largest);
    const Vector sloped = plain * slopesAt(scores, c.slope);
    store(weights.plain(entry), plain);
    store(weights.sloped(entry), sloped);
    plainTotal += plain;
    slopedTotal += sloped;
  }
  return {largest[0], sumOfLanes(plainTotal)[0], sumOfLanes(slopedTotal)[0]};
}

void attendRows(const Attention c, const EntryWeights& weights, int64_t first, int64_t last, int64_t view) {
  float largest[kBatchRows] = {}, totals[kBatchRows] = {}, slopedTotals[kBatchRows] = {};
  for (int64_t i = 0; i < last - first; i++) {
    const Totals row = weighSources(c, weights, first + i, view);
    largest[i] = row.largest, totals[i] = row.plain, slopedTotals[i] = row.sloped;
  }
  const Vector divisors = load(totals) == 0.0f ? splat(1) : load(totals);
  const Vector reciprocals = 1.0f / divisors, logTotals = load(largest) + VectorMath::log(divisors);

  for (int64_t i = 0; i < last - first; i++) {
    const int64_t place = (first + i) * c.views + view;
    c.logTotals[place] = logTotals[i];
    const auto finish = [&](int64_t k, Vector plain, Vector sloped) {
      const Vector out = plain * reciprocals[i];
      store(c.out + place * c.width + k, out, c.width - k);
      store(c.tangents + place * c.width + k, (sloped - out * slopedTotals[i]) * reciprocals[i], c.width - k);
    };
    weights.sumRow(first + i, c.messages + view * c.width, c.views * c.width, c.width, finish);
  }
}

// Returns sum_i a_ij l_ij expected[i].
SHARED float weighTargets(const AttentionGradient& c, const float* expected, const EntryWeights& weights,
                          int64_t row, int64_t view) {
  const int64_t end = c.pattern.rowStart[row + 1];
  Vector total{};
  for (int64_t entry = c.pattern.rowStart[row]; entry < end; entry += kLanes) {
    const Entries entries(c, entry, end);
    const Vector sums = c.source[row * c.views + view] + gather(c.target + view, entries.places);
    const Vector scores = leaky(sums, splat(c.slope)) - gather(c.logTotals + view, entries.places);
    const Vector plain = entries.values * VectorMath::exp(entries.present(scores));
    const Vector sloped = plain * slopesAt(sums, c.slope);
    store(weights.plain(entry), plain);
    store(weights.sloped(entry), sloped);
    total += sloped * gather(expected + view, entries.places);
  }
  return sumOfLanes(total)[0];
}

void sourceGradients(const AttentionGradient c, const float* expected, const EntryWeights& weights,
                     int64_t first, int64_t last, int64_t view) {
  float offsets[kBatchRows];
  for (int64_t row = first; row < last; row++)
    offsets[row - first] = weighTargets(c, expected, weights, row, view);

  for (int64_t row = first; row < last; row++) {
    const int64_t place = row * c.views + view;
    Vector products{};
    const auto finish = [&](int64_t k, Vector plain, Vector sloped) {
      store(c.ofMessages + place * c.width + k, plain, c.width - k);
      products += keepFirst(c.width - k, sloped * load(c.messages + place * c.width + k));
    };
    weights.sumRow(row, c.gradient + view * c.width, c.views * c.width, c.width, finish);
    c.ofSource[place] = sumOfLanes(products)[0] - offsets[row - first];
  }
}

}  // namespace

template <>
void kernel<kIsa>(const Attention& c, const Workers& workers) {
  forBatches(c, workers, attendRows);
}

template <>
void kernel<kIsa>(const AttentionGradient& command, const Workers& workers) {
  const int64_t targets = command.pattern.columns * command.views;
  const Scratch expected(targets);
  workers.forRanges(targets, 2 * (command.width + kLanes), [&](int64_t begin, int64_t end) {
    const AttentionGradient c = command;
    for (int64_t i = begin; i < end; i++) {
      const float* gradient = c.gradient + i * c.width;
      expected.data[i] = dot(gradient, c.out + i * c.width, c.width)[0];
      c.ofTarget[i] = dot(gradient, c.tangents + i * c.width, c.width)[0];
    }
  });
  forBatches(command, workers, [&](const AttentionGradient& c, const EntryWeights& weights, auto... batch) {
    sourceGradients(c, expected.data, weights, batch...);
  });
}

}  // namespace fprompt::cpu
