#include "cpu/host_memory.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>

namespace fprompt::cpu {

#ifdef __wasm__
// A module's memory only grows, so there are no pages to give back.
void* allocateHost(size_t bytes) { return std::aligned_alloc(256, bytes); }

void releaseHost(void* memory, size_t) { std::free(memory); }
#else
namespace {

constexpr size_t kHugePage = 2 << 20;

// From this size on, a block takes whole huge pages: sparse products read rows all over it, and would
// miss the TLB on most of them. It is mapped, so releasing it gives the pages back to the system.
constexpr size_t kMappedBytes = 2 << 20;

size_t wholePages(size_t bytes) { return (bytes + kHugePage - 1) / kHugePage * kHugePage; }

}  // namespace

void* allocateHost(size_t bytes) {
  if (bytes < kMappedBytes) return std::aligned_alloc(256, bytes);
  const size_t length = wholePages(bytes);
  void* mapped =
      mmap(nullptr, length + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;

  const size_t lead = wholePages(uintptr_t(mapped)) - uintptr_t(mapped);
  char* aligned = static_cast<char*>(mapped) + lead;
  if (lead > 0) munmap(mapped, lead);
  munmap(aligned + length, kHugePage - lead);
#ifdef MADV_HUGEPAGE
  madvise(aligned, length, MADV_HUGEPAGE);
#endif
  return aligned;
}

void releaseHost(void* memory, size_t bytes) {
  if (bytes < kMappedBytes) {
    std::free(memory);
  } else {
    munmap(memory, wholePages(bytes));
  }
}
#endif

}  // namespace fprompt::cpu
