#include "buffer_table.h"

#include <algorithm>
#include <stdexcept>

namespace fprompt {
namespace {

// A handle is generation * kSlots + slot, and stays below 2^53 so that a JavaScript number holds it.
constexpr int64_t kSlots = int64_t{1} << 22;
constexpr int64_t kGenerations = int64_t{1} << 30;

// As a float32, four of these are a NaN.
constexpr uint8_t kPoison = 0xff;

}  // namespace

BufferTable::~BufferTable() {
  for (const Slot& slot : slots_) {
    if (slot.buffer.memory) giveBack(slot.buffer);
  }
}

int64_t BufferTable::allocate(int64_t count, bool holdsIndices) {
  if (count > kMostValues) throw std::bad_alloc();
  if (vacant_.empty()) {
    if (std::ssize(slots_) == kSlots)
      throw std::length_error("Too many live tensors. Free them with scope().");
    vacant_.push_back(std::ssize(slots_));
    slots_.emplace_back();
  }
  const int64_t index = vacant_.back();
  Buffer& buffer = slots_[index].buffer;
  buffer = {pool_.take(size_t(count) * 4), count, holdsIndices, {}};
  vacant_.pop_back();
  if (guarded_) {
    const std::vector<uint8_t> poison(buffer.bytes() + kPaddingBytes, kPoison);
    backend_.upload(buffer.memory, poison.data(), poison.size());
  }
  return slots_[index].generation * kSlots + index;
}

int64_t BufferTable::upload(std::span<const float> values) {
  const int64_t handle = allocate(std::ssize(values), false);
  backend_.upload(at(handle).memory, values.data(), values.size_bytes());
  return handle;
}

int64_t BufferTable::upload(std::span<const int32_t> indices) {
  const int64_t handle = allocate(std::ssize(indices), true);
  Buffer& buffer = at(handle);
  backend_.upload(buffer.memory, indices.data(), indices.size_bytes());
  int32_t least = INT32_MAX, greatest = INT32_MIN;
  for (const int32_t index : indices) {
    least = std::min(least, index);
    greatest = std::max(greatest, index);
  }
  buffer.range = {true, std::is_sorted(indices.begin(), indices.end()), least, greatest};
  for (size_t i = 1; buffer.range.sorted && i < indices.size(); i++) {
    buffer.range.longestStep = std::max(buffer.range.longestStep, int64_t{indices[i]} - indices[i - 1]);
  }
  return handle;
}

void BufferTable::free(int64_t handle) {
  const Buffer buffer = at(handle);
  Slot& slot = slots_[handle % kSlots];
  slot = {{}, slot.generation % kGenerations + 1};
  vacant_.push_back(handle % kSlots);
  giveBack(buffer);
  if (guarded_) {
    std::vector<uint8_t> padding(kPaddingBytes);
    backend_.download(padding.data(), static_cast<char*>(buffer.memory) + buffer.bytes(), padding.size());
    if (std::count(padding.begin(), padding.end(), kPoison) != kPaddingBytes) {
      throw std::logic_error("A kernel wrote past the end of a buffer.");
    }
  }
}

void BufferTable::giveBack(const Buffer& buffer) {
  if (buffer.holdsIndices) backend_.forget(buffer.memory);
  pool_.giveBack(buffer.memory, buffer.bytes());
}

void BufferTable::copy(int64_t from, int64_t to) {
  const Buffer& source = at(from);
  Buffer& target = at(to);
  if (from == to || source.count != target.count || source.holdsIndices != target.holdsIndices) {
    throw std::invalid_argument("A copy needs two buffers of one size and element type.");
  }
  if (target.holdsIndices) backend_.forget(target.memory);
  backend_.copy(target.memory, source.memory, source.bytes());
  target.range = source.range;
}

Buffer* BufferTable::find(int64_t handle) {
  if (handle < 0 || handle % kSlots >= std::ssize(slots_)) return nullptr;
  Slot& slot = slots_[handle % kSlots];
  return slot.generation == handle / kSlots && slot.buffer.memory ? &slot.buffer : nullptr;
}

Buffer& BufferTable::at(int64_t handle) {
  if (Buffer* found = find(handle)) return *found;
  throw std::invalid_argument("This tensor has been freed. Return it from its scope() to keep it.");
}

}  // namespace fprompt
