// A step's commands, planned once to run again and again over a fixed arena.
#pragma once

#include <unordered_map>

#include "footprint.h"

namespace fprompt {

class Recording final : Operands {
 public:
  // The log has, for each command: its number, how many arguments it has, and those. `temporaries` has the
  // handle, the count and whether it holds indices, of each buffer that the step both made and freed. Throws
  // std::bad_alloc if these need more than `mostBytes`.
  Recording(std::span<const double> log, std::span<const double> temporaries, int64_t mostBytes,
            BufferTable& table, Backend& backend);
  ~Recording();

  // Whether every buffer from outside the step is still there.
  bool isIntact() const;

  // Each command is checked again, as on its first run. Those that take a counter take the next of these.
  void replay(std::span<const double> counters);

 private:
  struct Entry {
    int64_t command;
    std::vector<double> arguments;
  };

  struct Operand {
    int64_t handle;
    bool isTemporary;
    // Of a temporary.
    Buffer buffer;
  };

  Buffer& use(int64_t handle, bool writes) override;
  int64_t counter(int64_t given) override;

  int addOperand(const Operand& operand);
  std::pair<int, Buffer> find(int64_t handle);
  void add(Entry entry, std::vector<Footprint>& footprints);
  void placeTemporaries(std::span<const Footprint> footprints, int64_t mostBytes);

  BufferTable& table_;
  const int threads_;
  std::vector<Entry> entries_;
  std::vector<Operand> operands_;
  std::unordered_map<int64_t, int> numbers_;
  std::vector<Sweep> sweeps_;
  const std::unique_ptr<Player> player_;
  char* arena_ = nullptr;
  size_t arenaBytes_ = 0;
  std::vector<AnyCommand> commands_;
  std::span<const double> counters_;
};

}  // namespace fprompt
