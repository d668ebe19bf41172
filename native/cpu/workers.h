// What a CPU kernel works with: threads and scratch memory. A sum is cut by its size alone, never by
// the number of threads, so results have the same bits at any thread count.
#pragma once

#include "commands.h"
#include "cpu/thread_pool.h"

namespace fprompt::cpu {

// Roughly the floats that one task should touch: a few microseconds of work.
inline constexpr int64_t kTaskCost = 16384;

SHARED int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
SHARED int64_t divideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

// The first row of the given part, when rows are cut into parts with about equal numbers of entries.
int64_t firstRowOfPart(const Pattern& pattern, int64_t part, int64_t parts);

class Workers {
 public:
  explicit constexpr Workers(int threads) : threads_(threads) {}

  SHARED bool isAlone() const { return threads_ == 1; }

  // The index that lies as far from the end of one thread's share as this one does from its start.
  int64_t mirrored(int64_t index, int64_t count) const {
    const int64_t threads = lesser(threads_, count), thread = divideUp((index + 1) * threads, count) - 1;
    return count * thread / threads + count * (thread + 1) / threads - 1 - index;
  }

  template <class Body>
  void forEach(int64_t count, const Body& body) const {
    const Task task = [](const void* context, int64_t index) { (*static_cast<const Body*>(context))(index); };
    runTasks(threads_, count, task, &body);
  }

  // Calls body(begin, end) on ranges that cover [0, count).
  template <class Body>
  void forRanges(int64_t count, int64_t costPerItem, const Body& body) const {
    const int64_t length = divideUp(kTaskCost, costPerItem > 0 ? costPerItem : 1);
    forEach(divideUp(count, length), [&](int64_t i) { body(i * length, lesser(count, (i + 1) * length)); });
  }

  // Calls body(begin, end) on ranges of a sparse matrix's rows.
  template <class Body>
  void forRows(const Pattern& pattern, int64_t costPerEntry, const Body& body) const {
    if (threads_ == 1) return forEach(1, [&](int64_t) { body(0, pattern.rows); });
    const int64_t cost = (pattern.entries + pattern.rows) * costPerEntry;
    const int64_t parts = lesser(lesser(pattern.rows, 16 * threads_), divideUp(cost, 4 * kTaskCost));
    forEach(parts, [&](int64_t part) {
      body(firstRowOfPart(pattern, part, parts), firstRowOfPart(pattern, part + 1, parts));
    });
  }

 private:
  const int threads_;
};

// Padded memory for the length of one kernel, from a cache that belongs to the calling thread.
class Scratch {
 public:
  explicit Scratch(int64_t floats);
  Scratch(const Scratch&) = delete;
  ~Scratch();

  float* const data;
};

enum class Isa { baseline, avx2, avx512 };

// Defined in kernels/, once per instruction set. Hidden, so that a missing one fails to link.
template <Isa isa, class Command>
__attribute__((visibility("hidden"))) void kernel(const Command& command, const Workers& workers);

// Items [begin, end) of a command in portable_kernels.h.
template <Isa isa, class Command>
__attribute__((visibility("hidden"))) void runItems(const Command& command, int64_t begin, int64_t end);

}  // namespace fprompt::cpu
