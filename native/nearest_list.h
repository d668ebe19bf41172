// A query's list of its nearest points, which both backends keep in the command's output.
#pragma once

#include "commands.h"

namespace fprompt {

SHARED void clearList(const Nearest& c, int64_t query) {
  for (int64_t i = query * c.k; i < (query + 1) * c.k; i++) {
    c.distances[i] = __builtin_huge_valf();
    c.nearest[i] = -1;
  }
}

// Points arrive in order, so on a tie the earlier one keeps its place.
SHARED void offer(const Nearest& c, int64_t query, int64_t point, float distance) {
  float* distances = c.distances + query * c.k;
  int32_t* nearest = c.nearest + query * c.k;
  if (!(distance < distances[c.k - 1]) || point >= c.points) return;
  int64_t place = c.k - 1;
  for (; place > 0 && distance < distances[place - 1]; place--) {
    distances[place] = distances[place - 1];
    nearest[place] = nearest[place - 1];
  }
  distances[place] = distance;
  nearest[place] = int32_t(point);
}

}  // namespace fprompt
