// Fuses a recording's neighbouring row-wise commands into sweeps. A sweep takes a tile of rows through all
// its commands before it starts the next, so what passes between them stays in the cache, and threads meet
// only once.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace fprompt {

// One operand of a command.
struct Use {
  int buffer;
  bool writes;
  // A share of the command's rows touches the same share of the buffer, and nothing else.
  bool byRows = false;
};

struct Footprint {
  std::vector<Use> uses;
  // 0 if the command cannot be cut.
  int64_t rows = 0;
  // A power of two. Cuts lie at its multiples.
  int64_t grain = 1;
  // The size of the largest operand that is cut.
  int64_t floats = 0;
  // How much more it writes than it reads, in the operands that are cut.
  int64_t growth = 0;
};

struct Sweep {
  // Positions in the recording, in the order in which they run.
  std::vector<int> commands;
  // Each command has a whole multiple of this many rows.
  int64_t rows = 1;
  int64_t tiles = 1, tileRows = 1;
  // Buffers that never leave a tile have addresses in this range, and each thread uses a copy of it.
  const char* local = nullptr;
  int64_t localBytes = 0;

  // The last tile takes what is left, which may be a little more than tileRows.
  int64_t endOf(int64_t tile) const { return tile + 1 < tiles ? (tile + 1) * tileRows : rows; }
};

// Every command is in one sweep. Commands change places only where neither writes what the other uses.
std::vector<Sweep> planSweeps(std::span<const Footprint> commands, int bufferCount, int threads);

}  // namespace fprompt
