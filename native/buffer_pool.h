// A caching allocator over a backend's memory: after its first step, a training loop allocates nothing.
#pragma once

#include <map>
#include <vector>

#include "backend.h"

namespace fprompt {

class BufferPool {
 public:
  // Holds at most `limit` bytes, in use or cached.
  BufferPool(Backend& backend, size_t limit) : backend_(backend), limit_(limit) {}
  BufferPool(const BufferPool&) = delete;
  ~BufferPool() { trim(); }

  void* take(size_t bytes);
  void giveBack(void* memory, size_t bytes);

  // Returns cached blocks to the backend.
  void trim();

  size_t liveBytes() const { return live_; }
  size_t reservedBytes() const { return reserved_; }

 private:
  void* reserve(size_t blockBytes);
  void releaseDownTo(size_t bytes);

  Backend& backend_;
  const size_t limit_;
  size_t live_ = 0, mostLive_ = 0, reserved_ = 0;
  std::map<size_t, std::vector<void*>> cached_;
};

}  // namespace fprompt
