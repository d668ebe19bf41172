// What both backends sort in place of floats: distinct whole numbers, so that any method gives one order.
#pragma once

#include <cstring>

#include "commands.h"

namespace fprompt {

// Lines are counted over the outer and the inner axis.
SHARED int64_t flatPosition(const Sort& c, int64_t line, int64_t along) {
  return (line / c.inner * c.length + along) * c.inner + line % c.inner;
}

// The value, and then its position, which settles ties. NaN comes last.
SHARED uint64_t sortKey(const Sort& c, int64_t position) {
  const float value = c.x[position] == 0 ? 0 : c.x[position];
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  const uint32_t rank = value != value ? ~0u : (value < 0 ? ~bits : bits | 1u << 31);
  return uint64_t{rank} << 32 | uint64_t(position);
}

SHARED void storeSorted(const Sort& c, int64_t position, uint64_t key) {
  c.order[position] = int32_t(key);
  c.places[int32_t(key)] = int32_t(position);
}

}  // namespace fprompt
