// The buffers that JavaScript holds, by handle. A handle carries a generation, so a stale one throws.
#pragma once

#include <span>
#include <vector>

#include "buffer_pool.h"

namespace fprompt {

// Noted when indices are uploaded, so that a command checks them in constant time.
struct IndexRange {
  bool known = false, sorted = false;
  int64_t least = 0, greatest = -1;
  // Of sorted indices: the most by which one exceeds the one before it.
  int64_t longestStep = 0;
};

struct Buffer {
  void* memory = nullptr;
  int64_t count = 0;
  bool holdsIndices = false;
  IndexRange range;

  size_t bytes() const { return size_t(count) * 4; }
};

// What a command's handles and counters stand for. A recording answers otherwise than the table does.
class Operands {
 public:
  virtual Buffer& use(int64_t handle, bool writes) = 0;

  // A counter is a random key or Adam's step: the only numbers that differ between a recording's replays.
  virtual int64_t counter(int64_t given) { return given; }

 protected:
  ~Operands() = default;
};

class BufferTable final : public Operands {
 public:
  // A guarded table fills new buffers with NaN, and throws on freeing one whose padding was written.
  BufferTable(Backend& backend, size_t limit, bool guarded)
      : backend_(backend), pool_(backend, limit), guarded_(guarded) {
    backend.share(pool_);
  }
  ~BufferTable();

  int64_t allocate(int64_t count, bool holdsIndices);
  int64_t upload(std::span<const float> values);
  int64_t upload(std::span<const int32_t> indices);
  void free(int64_t handle);
  void copy(int64_t from, int64_t to);

  // Null if it has been freed.
  Buffer* find(int64_t handle);
  Buffer& at(int64_t handle);
  Buffer& use(int64_t handle, bool) override { return at(handle); }

  BufferPool& pool() { return pool_; }

 private:
  struct Slot {
    Buffer buffer;
    // Handles start above 2^31. V8 throws away its optimised code when a small integer first outgrows that.
    int64_t generation = 1 << 10;
  };

  void giveBack(const Buffer& buffer);

  Backend& backend_;
  BufferPool pool_;
  const bool guarded_;
  std::vector<Slot> slots_;
  std::vector<int64_t> vacant_;
};

}  // namespace fprompt
