#include "footprint.h"

#include <algorithm>
#include <deque>

#include "dispatch.h"
#include "row_cuts.h"

namespace fprompt {
namespace {

// Gives each operand a made-up address of its own, by which it knows the operand when the command describes
// itself.
class Examiner final : public Operands {
 public:
  explicit Examiner(const FindBuffer& find) : find_(find) {}

  Buffer& use(int64_t handle, bool writes) override {
    const auto [number, buffer] = find_(handle);
    const uintptr_t address = buffers_.empty() ? 256 : endOf(buffers_.back()) + 256;
    found.footprint.uses.push_back({number, writes});
    buffers_.emplace_back(buffer).memory = reinterpret_cast<void*>(address);
    return buffers_.back();
  }

  void rows(int64_t count, int64_t grain = 1) {
    found.footprint.rows = count >= 2 * kLeastTileRows ? count : 0;
    found.footprint.grain = grain;
  }

  void summedRows(int64_t count, int64_t pieceLength, int64_t size, float scale) {
    rows(count, pieceLength);
    found.partial = {(count + pieceLength - 1) / pieceLength, size, scale};
  }

  // Each row touches `reach` values, and lies `stride` after the one before.
  void window(const void* start, int64_t stride, int64_t reach) {
    size_t i = 0;
    while (endOf(buffers_[i]) < uintptr_t(start)) i++;
    const int64_t offset = int64_t(uintptr_t(start) - uintptr_t(buffers_[i].memory)) / 4;
    Footprint& footprint = found.footprint;
    footprint.uses[i].byRows = footprint.rows * stride == buffers_[i].count && offset + reach <= stride;
    footprint.floats = std::max(footprint.floats, footprint.rows * reach);
    footprint.growth += (footprint.uses[i].writes ? 1 : -1) * footprint.rows * reach;
  }

  void operand(const void* start, int64_t stride) { window(start, stride, stride); }
  void entries(const Pattern&) {}
  void draws(uint64_t) {}

  Examination found;

 private:
  static uintptr_t endOf(const Buffer& buffer) { return uintptr_t(buffer.memory) + buffer.bytes(); }

  const FindBuffer& find_;
  // Arguments holds on to a buffer while it asks for the next.
  std::deque<Buffer> buffers_;
};

}  // namespace

Examination examine(int64_t command, std::span<const double> arguments, const FindBuffer& find) {
  Examiner examiner(find);
  AnyCommand read = readCommand(command, arguments, examiner);
  std::visit([&](auto& each) { describeRows(each, examiner); }, read);
  return examiner.found;
}

}  // namespace fprompt
