// Lays out buffers whose lifetimes are known, so that those which never live together share memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace fprompt {

struct Tenant {
  // The first and the last moment at which it is used.
  int64_t first = INT64_MAX, last = -1;
  int64_t bytes = 0, offset = 0;

  void isUsedAt(int64_t moment) {
    first = std::min(first, moment);
    last = std::max(last, moment);
  }
};

// Gives each the lowest offset that is free throughout its life, and returns the bytes that all need.
inline int64_t layOut(std::vector<Tenant*> tenants) {
  // One more line than it needs keeps buffers whose size is a power of two out of the same cache sets.
  const auto endOf = [](const Tenant* tenant) { return tenant->offset + (tenant->bytes + 511) / 256 * 256; };
  std::stable_sort(tenants.begin(), tenants.end(), [](Tenant* a, Tenant* b) { return a->first < b->first; });
  std::vector<const Tenant*> living;
  int64_t total = 0;
  for (Tenant* tenant : tenants) {
    std::erase_if(living, [&](const Tenant* other) { return other->last < tenant->first; });
    auto next = living.begin();
    for (; next != living.end() && (*next)->offset < endOf(tenant); ++next) tenant->offset = endOf(*next);
    living.insert(next, tenant);
    total = std::max(total, endOf(tenant));
  }
  return total;
}

}  // namespace fprompt
