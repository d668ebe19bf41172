// The interface behind which the CPU and the GPU look the same.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <variant>

#include "commands.h"
#include "sweeps.h"

namespace fprompt {

using Settings = std::map<std::string, std::string>;

// The first type only gives the list's first comma something to follow.
template <class, class... Commands>
using OneOf = std::variant<Commands...>;

#define X(Command) , Command
using AnyCommand = OneOf<void FPROMPT_COMMANDS(X)>;
#undef X

// Runs one recording again and again. Between two calls, only the commands' counters change.
class Player {
 public:
  virtual ~Player() = default;
  virtual void play(std::span<const AnyCommand> commands, std::span<const Sweep> sweeps) = 0;
};

class BufferPool;

// Commands take effect in order. Failures are exceptions.
class Backend {
 public:
  virtual ~Backend() = default;

  // Aligned to 256 bytes; null when memory has run out.
  virtual void* allocate(size_t bytes) = 0;
  virtual void release(void* memory, size_t bytes) noexcept = 0;
  virtual void upload(void* destination, const void* host, size_t bytes) = 0;
  virtual void download(void* host, const void* source, size_t bytes) = 0;
  virtual void copy(void* destination, const void* source, size_t bytes) = 0;
  virtual void synchronize() = 0;

  // Names the pool that holds the tensors, so that scratch memory can be counted and trimmed with them.
  virtual void share(BufferPool&) {}

  // The indices at this address are gone, and so must be whatever was prepared from them.
  virtual void forget(const void*) noexcept {}

  // What a result records about where it was computed.
  virtual Settings describe() const = 0;

  virtual void run(const AnyCommand& command) = 0;

  // How many threads share a sweep's tiles; 0 where a recording's commands stay whole and in order.
  virtual int sweepThreads() const = 0;
  virtual std::unique_ptr<Player> newPlayer() = 0;
};

}  // namespace fprompt
