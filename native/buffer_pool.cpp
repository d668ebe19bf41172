#include "buffer_pool.h"

#include <algorithm>
#include <bit>
#include <new>

namespace fprompt {
namespace {

// Eight sizes per doubling: similar requests share blocks, and at most an eighth is wasted.
size_t blockSize(size_t bytes) {
  const size_t padded = bytes + kPaddingBytes;
  const size_t step = std::max<size_t>(256, std::bit_floor(padded) / 8);
  return (padded + step - 1) / step * step;
}

}  // namespace

void* BufferPool::take(size_t bytes) {
  const size_t blockBytes = blockSize(bytes);
  std::vector<void*>& blocks = cached_[blockBytes];
  void* memory;
  if (blocks.empty()) {
    memory = reserve(blockBytes);
  } else {
    // The block freed last is the likeliest to be in cache still.
    memory = blocks.back();
    blocks.pop_back();
  }
  live_ += blockBytes;
  return memory;
}

void* BufferPool::reserve(size_t blockBytes) {
  const auto attempt = [&] {
    return reserved_ + blockBytes <= limit_ ? backend_.allocate(blockBytes) : nullptr;
  };
  void* memory = attempt();
  if (!memory) {
    trim();
    memory = attempt();
  }
  if (!memory) throw std::bad_alloc();
  reserved_ += blockBytes;
  return memory;
}

void BufferPool::giveBack(void* memory, size_t bytes) {
  const size_t blockBytes = blockSize(bytes);
  cached_[blockBytes].push_back(memory);
  live_ -= blockBytes;
}

void BufferPool::trim() {
  for (auto& [blockBytes, blocks] : cached_) {
    for (void* memory : blocks) backend_.release(memory, blockBytes);
    reserved_ -= blockBytes * blocks.size();
    blocks.clear();
  }
}

}  // namespace fprompt
