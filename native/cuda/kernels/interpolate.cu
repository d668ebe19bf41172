// Rows of a table, looked up by position.
#include "cuda/kernels/launch.cuh"

namespace fprompt::cuda {

template <>
void kernel(const Interpolate& c, Context& context) {
  forEach(context, c.positions.rows * c.width, [=] __device__(int64_t i) {
    float total = 0;
    for (int64_t column = 0; column < c.positions.columns; column++) {
      const Place place = placeOf(c.positions, i / c.width, column);
      if (place.row < 0) continue;
      const float* low = c.table + place.row * c.width + i % c.width;
      total += (1 - place.share) * low[0];
      if (place.share != 0) total += place.share * low[c.width];
    }
    c.out[i] = total;
  });
}

// A thread owns one lane of one column's table rows, so it needs no atomics.
template <>
void kernel(const InterpolateGradient& c, Context& context) {
  forEach(context, c.positions.columns * c.width, [=] __device__(int64_t i) {
    for (int64_t row = 0; row < c.positions.rows; row++) {
      const Place place = placeOf(c.positions, row, i / c.width);
      if (place.row < 0) continue;
      const float gradient = c.gradient[row * c.width + i % c.width];
      float* low = c.ofTable + place.row * c.width + i % c.width;
      low[0] += (1 - place.share) * gradient;
      if (place.share != 0) low[c.width] += place.share * gradient;
    }
  });
}

}  // namespace fprompt::cuda
