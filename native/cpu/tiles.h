// Runs a sweep: each tile of rows goes through all its commands, on one thread.
#pragma once

#include "backend.h"
#include "cpu/workers.h"
#include "random.h"
#include "row_cuts.h"

namespace fprompt::cpu {

// Narrows a command to one tile, as the command describes itself.
class TileCut {
 public:
  TileCut(const Sweep& sweep, int64_t tile, float* local)
      : sweep_(sweep), begin_(tile * sweep.tileRows), end_(sweep.endOf(tile)), local_(local) {}

  void rows(int64_t& count, int64_t = 1) {
    const int64_t multiple = count / sweep_.rows;
    first_ = begin_ * multiple;
    count = (end_ - begin_) * multiple;
  }

  void summedRows(int64_t& count, int64_t length, int64_t size, float& scale) {
    rows(count);
    pieceLength = length;
    firstSum = first_ / length * size;
    scale = 1;
  }

  template <class T>
  void operand(T*& start, int64_t stride) {
    const uintptr_t offset = uintptr_t(start) - uintptr_t(sweep_.local);
    const bool isLocal = offset < uintptr_t(sweep_.localBytes);
    start = isLocal ? reinterpret_cast<T*>(local_) + offset / sizeof(T) : start + first_ * stride;
  }

  template <class T>
  void window(T*& start, int64_t stride, int64_t) {
    operand(start, stride);
  }

  void entries(Pattern& pattern) {
    pattern.rowStart += first_;
    pattern.entries = pattern.rowStart[pattern.rows] - pattern.rowStart[0];
  }

  void draws(uint64_t& key) { key = keyFrom(key, first_); }

  // Of a sum over rows: the length of its pieces, and where the first one's result goes.
  int64_t pieceLength = 0, firstSum = 0;

 private:
  const Sweep& sweep_;
  const int64_t begin_, end_;
  float* const local_;
  int64_t first_ = 0;
};

inline int64_t summedLength(const Sum& c) { return c.length; }
inline int64_t summedLength(const Gemm& c) { return c.k; }

// The sum over rows [begin, end), which is the given piece of those that the tile holds.
inline Sum pieceOf(Sum c, int64_t piece, int64_t begin, int64_t end) {
  return {1, end - begin, c.inner, 1, c.x + begin * c.inner, c.out + piece * c.inner};
}

inline Gemm pieceOf(Gemm c, int64_t piece, int64_t begin, int64_t end) {
  c.k = end - begin;
  c.a += begin * c.m;
  c.b += begin * c.n;
  c.out += piece * c.m * c.n;
  return c;
}

inline constexpr Workers kAlone(1);

// execute(command, workers) runs a whole command.
template <class Command, class Execute>
void runTile(Command command, TileCut cut, const Workers& workers, const Execute& execute) {
  describeRows(command, cut);
  if constexpr (requires { summedLength(command); }) {
    if (const int64_t step = cut.pieceLength) {
      const int64_t length = summedLength(command);
      command.out += cut.firstSum;
      return workers.forRanges(divideUp(length, step), kTaskCost / 8, [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; i++)
          execute(pieceOf(command, i, i * step, lesser(length, (i + 1) * step)), kAlone);
      });
    }
  }
  execute(command, workers);
}

template <class Execute>
void runSweep(const Sweep& sweep, std::span<const AnyCommand> commands, const Workers& workers,
              const Execute& execute, bool backwards) {
  workers.forEach(sweep.tiles, [&](int64_t turn) {
    const int64_t tile = backwards ? workers.mirrored(turn, sweep.tiles) : turn;
    const Scratch local(sweep.localBytes / 4);
    const TileCut cut(sweep, tile, local.data);
    const Workers& own = sweep.tiles == 1 ? workers : kAlone;
    for (const int position : sweep.commands) {
      std::visit([&](const auto& command) { runTile(command, cut, own, execute); }, commands[position]);
    }
  });
}

}  // namespace fprompt::cpu
