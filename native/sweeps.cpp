#include "sweeps.h"

#include <algorithm>
#include <numeric>

#include "row_cuts.h"

namespace fprompt {
namespace {

// A command smaller than this starts no sweep, and a sweep no larger is not worth a second thread.
constexpr int64_t kLargeFloats = 8192;

// Of a tile's largest operand. Several such fit in the second-level cache.
constexpr int64_t kTileFloats = 32768;

// What some commands do to each buffer.
class Traffic {
 public:
  explicit Traffic(int bufferCount) : buffers_(bufferCount) {}

  void add(const Footprint& command) {
    for (const Use& use : command.uses) {
      Marks& marks = buffers_[use.buffer];
      marks = {true, marks.written || use.writes, marks.whole || !use.byRows};
    }
  }

  bool mustPrecede(const Footprint& command) const {
    return any(command, [](Marks marks, Use use) { return marks.written || use.writes; });
  }

  // For all rows, and not just tile by tile.
  bool mustFinishBefore(const Footprint& command) const {
    return any(command, [](Marks marks, Use use) {
      return (marks.written || use.writes) && (marks.whole || !use.byRows);
    });
  }

  bool sharesRowsWith(const Footprint& command) const {
    return any(command, [](Marks marks, Use use) { return use.byRows && !marks.whole; });
  }

 private:
  struct Marks {
    bool used, written, whole;
  };

  template <class Test>
  bool any(const Footprint& command, Test test) const {
    return std::any_of(command.uses.begin(), command.uses.end(),
                       [&](Use use) { return buffers_[use.buffer].used && test(buffers_[use.buffer], use); });
  }

  std::vector<Marks> buffers_;
};

bool isLarge(const Footprint& command) { return command.rows > 0 && command.floats >= kLargeFloats; }

bool canJoin(const Footprint& command, const Sweep& sweep, const Traffic& traffic) {
  if (sweep.commands.empty()) return isLarge(command);
  if (command.rows == 0 || traffic.mustFinishBefore(command)) return false;
  // Fewer rows make coarser tiles, which only a command on the same buffers is worth.
  return command.rows % sweep.rows == 0 ||
         (sweep.rows % command.rows == 0 && traffic.sharesRowsWith(command));
}

bool dependsOn(const Footprint& later, const Footprint& earlier) {
  return std::any_of(later.uses.begin(), later.uses.end(), [&](Use one) {
    return std::any_of(earlier.uses.begin(), earlier.uses.end(),
                       [&](Use other) { return one.buffer == other.buffer && (one.writes || other.writes); });
  });
}

// A command that writes more than it reads moves to the sweep that needs it, where its output may stay in a
// tile.
void postponeGrowth(std::vector<Sweep>& sweeps, std::span<const Footprint> commands, int bufferCount) {
  for (auto own = sweeps.begin(); own != sweeps.end(); ++own) {
    for (size_t place = own->commands.size(); place-- > 0;) {
      const int position = own->commands[place];
      const Footprint& command = commands[position];
      const auto needsIt = [&](int other) { return dependsOn(commands[other], command); };
      if (!isLarge(command) || command.growth <= 0 ||
          std::any_of(own->commands.begin() + place + 1, own->commands.end(), needsIt))
        continue;
      const auto user = std::find_if(own + 1, sweeps.end(), [&](const Sweep& sweep) {
        return std::any_of(sweep.commands.begin(), sweep.commands.end(), needsIt);
      });
      if (user == sweeps.end() || user->rows == 1 || command.rows % user->rows != 0) continue;
      Traffic traffic(bufferCount);
      for (const int member : user->commands) traffic.add(commands[member]);
      if (traffic.mustFinishBefore(command)) continue;
      user->commands.insert(user->commands.begin(), position);
      own->commands.erase(own->commands.begin() + place);
    }
  }
}

int64_t roundUp(int64_t count, int64_t step) { return (count + step - 1) / step * step; }

// With too few tiles for the threads it stays in one, whose commands share out their own work.
void cutIntoTiles(Sweep& sweep, std::span<const Footprint> commands, int threads) {
  if (sweep.commands.size() <= 1) return;
  int64_t grain = 1, largest = 0;
  for (const int member : sweep.commands) {
    const Footprint& command = commands[member];
    grain = std::max(grain, command.grain / std::gcd(command.grain, command.rows / sweep.rows));
    largest = std::max(largest, command.floats);
  }
  const int64_t wanted = roundUp(roundUp(largest, kTileFloats) / kTileFloats, threads);
  const int64_t tileRows = roundUp(roundUp(sweep.rows, wanted) / wanted, grain);
  const int64_t tiles = sweep.rows / tileRows + (sweep.rows % tileRows >= kLeastTileRows);
  if (tiles < threads || largest <= kLargeFloats) return;
  sweep.tiles = tiles;
  sweep.tileRows = tileRows;
}

}  // namespace

// Each round fills one sweep. A command that cannot join runs before it if it may, and else waits for the
// next.
std::vector<Sweep> planSweeps(std::span<const Footprint> commands, int bufferCount, int threads) {
  std::vector<Sweep> sweeps;
  std::vector<int> left(commands.size());
  std::iota(left.begin(), left.end(), 0);
  while (!left.empty()) {
    Sweep sweep;
    std::vector<int> waiting;
    Traffic ofSweep(bufferCount), ofWaiting(bufferCount);
    for (const int position : left) {
      const Footprint& command = commands[position];
      const bool isHeldUp = ofWaiting.mustPrecede(command);
      if (!isHeldUp && canJoin(command, sweep, ofSweep)) {
        sweep.rows = sweep.commands.empty() ? command.rows : std::min(sweep.rows, command.rows);
        sweep.commands.push_back(position);
        ofSweep.add(command);
      } else if (isHeldUp || isLarge(command) || ofSweep.mustPrecede(command)) {
        waiting.push_back(position);
        ofWaiting.add(command);
      } else {
        sweeps.push_back({{position}});
      }
    }
    if (!sweep.commands.empty()) sweeps.push_back(sweep);
    left = waiting;
  }
  postponeGrowth(sweeps, commands, bufferCount);
  for (Sweep& sweep : sweeps) cutIntoTiles(sweep, commands, threads);
  return sweeps;
}

}  // namespace fprompt
