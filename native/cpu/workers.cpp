#include "cpu/workers.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "cpu/host_memory.h"

namespace fprompt::cpu {
namespace {

// Starting and storing a row costs about as much as this many entries.
constexpr int64_t kRowOverhead = 4;

// Larger scratch blocks are rare, and go back to the system at once.
constexpr size_t kLargestKeptBytes = 16 << 20;

struct Release {
  size_t bytes;
  void operator()(float* memory) const { releaseHost(memory, bytes); }
};

using Block = std::unique_ptr<float, Release>;

size_t bytesOf(const Block& block) { return block ? block.get_deleter().bytes : 0; }

// Scratch objects nest, so the blocks form a stack.
thread_local std::vector<Block> blocks;
thread_local size_t depth = 0;

float* pushBlock(int64_t floats) {
  if (floats > kMostValues) throw std::bad_alloc();
  if (depth == blocks.size()) blocks.emplace_back();
  Block& block = blocks[depth];
  const size_t bytes = divideUp(floats * 4 + kPaddingBytes, 256) * 256;
  if (bytesOf(block) < bytes) block = Block(static_cast<float*>(allocateHost(bytes)), {bytes});
  if (!block) throw std::bad_alloc();
  depth++;
  return block.get();
}

}  // namespace

Scratch::Scratch(int64_t floats) : data(pushBlock(floats)) {}

Scratch::~Scratch() {
  Block& block = blocks[--depth];
  if (bytesOf(block) > kLargestKeptBytes) block.reset();
}

int64_t firstRowOfPart(const Pattern& pattern, int64_t part, int64_t parts) {
  const int64_t costBefore = (pattern.entries + kRowOverhead * pattern.rows) * part / parts;
  const int32_t* starts = pattern.rowStart;
  const auto isEarlier = [&](const int32_t& start) {
    return start + kRowOverhead * (&start - starts) < costBefore;
  };
  return std::partition_point(starts, starts + pattern.rows, isEarlier) - starts;
}

}  // namespace fprompt::cpu
