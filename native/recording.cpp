#include "recording.h"

#include "arena.h"
#include "dispatch.h"

namespace fprompt {
namespace {

std::span<const double> take(std::span<const double>& numbers, int64_t count) {
  require(count <= std::ssize(numbers), "The recording is cut short.");
  const std::span<const double> first = numbers.first(count);
  numbers = numbers.subspan(count);
  return first;
}

// When a buffer is used, and the one sweep whose tiles it never leaves, if there is one.
struct Life {
  Tenant inArena, inTile;
  const Sweep* sweep = nullptr;
  bool leaves = false;
};

// The tiles of a sweep run at the same time, so for the arena all its commands do.
std::vector<Life> livesOf(size_t buffers, std::span<const Sweep> sweeps,
                          std::span<const Footprint> footprints) {
  std::vector<Life> lives(buffers);
  int64_t moment = 0;
  for (const Sweep& sweep : sweeps) {
    const int64_t start = moment;
    for (const int command : sweep.commands) {
      for (const Use& use : footprints[command].uses) {
        Life& life = lives[use.buffer];
        life.leaves |= sweep.tiles == 1 || !use.byRows || (life.sweep && life.sweep != &sweep);
        life.sweep = &sweep;
        life.inArena.isUsedAt(sweep.tiles == 1 ? moment : start);
        life.inTile.isUsedAt(moment);
      }
      moment++;
    }
  }
  return lives;
}

}  // namespace

Recording::Recording(std::span<const double> log, std::span<const double> temporaries, int64_t mostBytes,
                     BufferTable& table, Backend& backend)
    : table_(table), threads_(backend.sweepThreads()), player_(backend.newPlayer()) {
  while (!temporaries.empty()) {
    const std::span<const double> fields = take(temporaries, 3);
    if (4 * fields[1] > double(mostBytes)) throw std::bad_alloc();
    addOperand({wholeNumber(fields[0]), true, {nullptr, wholeNumber(fields[1]), fields[2] != 0, {}}});
  }
  std::vector<Footprint> footprints;
  while (!log.empty()) {
    const std::span<const double> head = take(log, 2), arguments = take(log, wholeNumber(head[1]));
    add({wholeNumber(head[0]), {arguments.begin(), arguments.end()}}, footprints);
  }
  sweeps_ = planSweeps(footprints, int(operands_.size()), threads_);
  placeTemporaries(footprints, mostBytes);
}

Recording::~Recording() { table_.pool().giveBack(arena_, arenaBytes_); }

int Recording::addOperand(const Operand& operand) {
  operands_.push_back(operand);
  return numbers_[operand.handle] = int(operands_.size()) - 1;
}

std::pair<int, Buffer> Recording::find(int64_t handle) {
  const int number = numbers_.contains(handle) ? numbers_[handle] : addOperand({handle, false, {}});
  return {number, use(handle, false)};
}

void Recording::add(Entry entry, std::vector<Footprint>& footprints) {
  auto [footprint, partial] =
      examine(entry.command, entry.arguments, [&](int64_t handle) { return find(handle); });
  if (threads_ == 0) footprint.rows = 0;
  footprints.push_back(footprint);
  entries_.push_back(entry);
  if (threads_ == 0 || partial.pieces == 0) return;

  // A sum over rows leaves its pieces in a buffer of their own. Its output is its last argument.
  // The table's handles are all far larger than this one.
  const int64_t pieces = std::ssize(entries_);
  footprints.back().uses.back().buffer =
      addOperand({pieces, true, {nullptr, partial.pieces * partial.size, false, {}}});
  entries_.back().arguments.back() = double(pieces);
  const Entry total{int64_t(AnyCommand(Sum{}).index()),
                    {1, double(partial.pieces), double(partial.size), partial.scale, double(pieces),
                     entry.arguments.back()}};
  add(total, footprints);
}

void Recording::placeTemporaries(std::span<const Footprint> footprints, int64_t mostBytes) {
  std::vector<Life> lives = livesOf(operands_.size(), sweeps_, footprints);
  std::vector<Tenant*> shared;
  std::vector<std::vector<Tenant*>> local(sweeps_.size());
  for (size_t i = 0; i < lives.size(); i++) {
    Life& life = lives[i];
    if (!operands_[i].isTemporary || !life.sweep) continue;
    const Sweep& sweep = *life.sweep;
    const int64_t bytes = int64_t(operands_[i].buffer.bytes());
    life.inArena.bytes = bytes;
    life.inTile.bytes =
        bytes / sweep.rows * std::max(sweep.tileRows, sweep.rows - sweep.endOf(sweep.tiles - 2));
    life.leaves ? shared.push_back(&life.inArena) : local[&sweep - sweeps_.data()].push_back(&life.inTile);
  }

  const int64_t sharedBytes = layOut(shared);
  int64_t total = sharedBytes;
  for (size_t i = 0; i < sweeps_.size(); i++) {
    sweeps_[i].localBytes = layOut(local[i]);
    total = std::max(total, sharedBytes + sweeps_[i].localBytes);
  }
  if (total > mostBytes) throw std::bad_alloc();
  arenaBytes_ = size_t(total);
  arena_ = static_cast<char*>(table_.pool().take(arenaBytes_));

  for (Sweep& sweep : sweeps_) sweep.local = arena_ + sharedBytes;
  for (size_t i = 0; i < lives.size(); i++) {
    const Life& life = lives[i];
    operands_[i].buffer.memory =
        arena_ + (life.leaves ? life.inArena.offset : sharedBytes + life.inTile.offset);
  }
}

bool Recording::isIntact() const {
  return std::all_of(operands_.begin(), operands_.end(), [&](const Operand& operand) {
    return operand.isTemporary || table_.find(operand.handle);
  });
}

void Recording::replay(std::span<const double> counters) {
  counters_ = counters;
  commands_.clear();
  for (const Entry& entry : entries_) commands_.push_back(readCommand(entry.command, entry.arguments, *this));
  player_->play(commands_, sweeps_);
}

Buffer& Recording::use(int64_t handle, bool) {
  Operand& operand = operands_[numbers_.at(handle)];
  return operand.isTemporary ? operand.buffer : table_.at(handle);
}

int64_t Recording::counter(int64_t) { return wholeNumber(take(counters_, 1)[0]); }

}  // namespace fprompt
