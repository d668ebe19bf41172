#include "cpu/workers.h"

#include <algorithm>
#include <memory>
#include <vector>

namespace fprompt::cpu {
namespace {

// Starting and storing a row costs about as much as this many entries.
constexpr int64_t kRowOverhead = 4;

// Larger scratch blocks are rare, and go back to the system at once.
constexpr int64_t kLargestKeptLines = (8 << 20) / 64;

struct alignas(64) CacheLine {
  float values[16];
};

struct Block {
  std::unique_ptr<CacheLine[]> lines;
  int64_t count = 0;
};

// Scratch objects nest, so the blocks form a stack.
thread_local std::vector<Block> blocks;
thread_local size_t depth = 0;

float* pushBlock(int64_t floats) {
  if (depth == blocks.size()) blocks.emplace_back();
  Block& block = blocks[depth];
  const int64_t lines = divideUp(floats * 4 + kPaddingBytes, sizeof(CacheLine));
  if (block.count < lines) block = {std::unique_ptr<CacheLine[]>(new CacheLine[lines]), lines};
  depth++;
  return block.lines[0].values;
}

}  // namespace

Scratch::Scratch(int64_t floats) : data(pushBlock(floats)) {}

Scratch::~Scratch() {
  Block& block = blocks[--depth];
  if (block.count > kLargestKeptLines) block = {};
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
