// Merge sort. In each pass, a thread finds its key's place by a binary search of the neighbouring run.
#include "cuda/kernels/launch.cuh"
#include "sort_keys.h"

namespace fprompt::cuda {
namespace {

__device__ int64_t countBelow(uint64_t key, const uint64_t* run, int64_t length) {
  int64_t low = 0;
  for (int64_t high = length; low < high;) {
    const int64_t middle = (low + high) / 2;
    if (run[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

void mergeRuns(const Sort& c, int64_t runLength, const uint64_t* from, uint64_t* to, Context& context) {
  forEach(context, c.outer * c.length * c.inner, [=] __device__(int64_t i) {
    const int64_t along = i % c.length, line = i - along;
    const int64_t own = along / runLength * runLength, other = own ^ runLength;
    const int64_t otherLength = other + runLength <= c.length ? runLength : c.length - other;
    const int64_t place = along - own + countBelow(from[i], from + line + other, otherLength);
    to[line + (own < other ? own : other) + place] = from[i];
  });
}

}  // namespace

template <>
void kernel(const Sort& c, Context& context) {
  const int64_t count = c.outer * c.length * c.inner;
  const Owned<uint64_t> scratch = context.scratch<uint64_t>(2 * count);
  uint64_t *keys = scratch.get(), *merged = keys + count;
  forEach(context, count,
          [=] __device__(int64_t i) { keys[i] = sortKey(c, flatPosition(c, i / c.length, i % c.length)); });
  for (int64_t runLength = 1; runLength < c.length; runLength *= 2) {
    mergeRuns(c, runLength, keys, merged, context);
    std::swap(keys, merged);
  }
  forEach(context, count, [=] __device__(int64_t i) {
    storeSorted(c, flatPosition(c, i / c.length, i % c.length), keys[i]);
  });
}

}  // namespace fprompt::cuda
