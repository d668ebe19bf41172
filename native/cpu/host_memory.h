// Memory from the operating system, in huge pages where that pays.
#pragma once

#include <cstddef>

namespace fprompt::cpu {

// `bytes` is a multiple of 256, and so is the address. Null when memory has run out.
void* allocateHost(size_t bytes);
void releaseHost(void* memory, size_t bytes);

}  // namespace fprompt::cpu
