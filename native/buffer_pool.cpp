#include "buffer_pool.h"

#include <algorithm>
#include <bit>
#include <new>

namespace fprompt {
namespace {

// Blocks of sizes that are no longer asked for may add this much to the most that was ever in use.
constexpr size_t kSlackBytes = size_t{128} << 20;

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
  mostLive_ = std::max(mostLive_, live_);
  return memory;
}

void* BufferPool::reserve(size_t blockBytes) {
  releaseDownTo(std::max(mostLive_, live_ + blockBytes) + kSlackBytes - blockBytes);
  const auto attempt = [&] {
    return reserved_ + blockBytes <= limit_ ? backend_.allocate(blockBytes) : nullptr;
  };
  void* memory = attempt();
  if (!memory) {
    releaseDownTo(0);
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
  releaseDownTo(0);
  mostLive_ = live_;
}

// The largest first: that takes the fewest calls.
void BufferPool::releaseDownTo(size_t bytes) {
  for (auto size = cached_.rbegin(); size != cached_.rend(); ++size) {
    auto& [blockBytes, blocks] = *size;
    for (; reserved_ > bytes && !blocks.empty(); blocks.pop_back()) {
      backend_.release(blocks.back(), blockBytes);
      reserved_ -= blockBytes;
    }
  }
}

}  // namespace fprompt
