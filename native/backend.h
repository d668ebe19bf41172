// The interface behind which the CPU and the GPU look the same.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "commands.h"

namespace fprompt {

using Settings = std::map<std::string, std::string>;

// Commands take effect in order. Failures are exceptions.
class Backend {
 public:
  virtual ~Backend() = default;

  // Aligned to 256 bytes; null when memory has run out.
  virtual void* allocate(size_t bytes) = 0;
  virtual void release(void* memory, size_t bytes) noexcept = 0;
  virtual void upload(void* destination, const void* host, size_t bytes) = 0;
  virtual void download(void* host, const void* source, size_t bytes) = 0;
  virtual void synchronize() = 0;

  // What a result records about where it was computed.
  virtual Settings describe() const = 0;

#define X(Command) virtual void run(const Command&) = 0;
  FPROMPT_COMMANDS(X)
#undef X
};

// Routes every command to Derived::execute.
template <class Derived>
class BackendOf : public Backend {
#define X(Command) \
  void run(const Command& command) final { static_cast<Derived*>(this)->execute(command); }
  FPROMPT_COMMANDS(X)
#undef X
};

}  // namespace fprompt
