// Counter-based random numbers: a draw depends on a key and a position alone, on either backend.
#pragma once

#include <cstdint>

#include "shared_code.h"

namespace fprompt {

// The finaliser of SplitMix64.
SHARED uint64_t scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// The key whose draws are those of `key` from this position on.
SHARED uint64_t keyFrom(uint64_t key, uint64_t position) { return key + position * 0x9e3779b97f4a7c15; }

SHARED uint64_t randomBits(uint64_t key, uint64_t position) { return scramble(keyFrom(key, position + 1)); }

// In [0, 1), with no rounding, so that both backends agree to the bit.
SHARED float unitInterval(uint64_t bits) { return float(int32_t(bits >> 40)) * 0x1p-24f; }

SHARED uint32_t below(uint32_t bound, uint64_t bits) { return uint32_t(((bits >> 32) * bound) >> 32); }

}  // namespace fprompt
