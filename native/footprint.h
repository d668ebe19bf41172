// Finds out what a recorded command touches, and whether it can be cut by rows.
#pragma once

#include <functional>

#include "buffer_table.h"

namespace fprompt {

// A command that sums over its rows. In a sweep it gives `pieces` sums of `size` floats, to be added and
// scaled.
struct PartialSums {
  int64_t pieces = 0, size = 0;
  float scale = 1;
};

struct Examination {
  Footprint footprint;
  PartialSums partial;
};

// From a handle to a recording's number for that buffer, and the buffer.
using FindBuffer = std::function<std::pair<int, Buffer>(int64_t handle)>;

Examination examine(int64_t command, std::span<const double> arguments, const FindBuffer& find);

}  // namespace fprompt
