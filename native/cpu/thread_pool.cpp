#include "cpu/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace fprompt::cpu {
namespace {

using Clock = std::chrono::steady_clock;

// Long enough to bridge the JavaScript between two ops, short enough not to starve another process.
constexpr std::chrono::microseconds kSpinTime{100};

#ifdef __x86_64__
void relax() { _mm_pause(); }

// Vanishing gradients reach the denormal range, where arithmetic can be a hundred times slower.
class FlushDenormals {
 public:
  // Writing the register is slow, and within a sweep it is set already.
  FlushDenormals() {
    if (~saved_ & kFlags) _mm_setcsr(saved_ | kFlags);
  }
  ~FlushDenormals() {
    if (~saved_ & kFlags) _mm_setcsr(saved_);
  }

 private:
  static constexpr unsigned kFlags = 0x8040;
  const unsigned saved_ = _mm_getcsr();
};
#else
void relax() {}

struct FlushDenormals {};
#endif

template <class Condition>
bool spinUntil(Condition holds) {
  const auto deadline = Clock::now() + kSpinTime;
  while (!holds()) {
    if (Clock::now() > deadline) return false;
    relax();
  }
  return true;
}

// A helper that loses its core in the middle of a task holds the caller up for milliseconds. Where that costs
// more than the helpers gain, as beside a busy process, the caller works alone for longer and longer.
class Crowding {
 public:
  bool callsForRest(Clock::time_point now) const { return now < restUntil_; }

  void noteJob(Clock::time_point start, Clock::time_point ownEnd, bool wasHelped) {
    const Clock::time_point now = Clock::now();
    const Clock::duration own = ownEnd - start, waited = now - ownEnd;
    if (waited < kStall || waited < own) {
      if (wasHelped) gained_ += own;
      return;
    }
    const bool hasPaid = gained_ > kWorth * waited;
    rest_ = hasPaid ? kStall : std::min<Clock::duration>(8 * std::max(rest_, waited), kLongestRest);
    restUntil_ = now + rest_;
    gained_ = {};
  }

 private:
  static constexpr std::chrono::milliseconds kStall{1}, kLongestRest{500};
  // Helpers also take time from the process's other threads, so they must gain several times a stall.
  static constexpr int kWorth = 4;

  Clock::duration rest_ = kStall, gained_{};
  Clock::time_point restUntil_;
};

class ThreadPool {
 public:
  bool tryRun(int threads, int64_t count, Task task, const void* context) {
    const std::unique_lock turn(caller_, std::try_to_lock);
    const Clock::time_point start = Clock::now();
    if (!turn || crowding_.callsForRest(start)) return false;
    for (; started_ < threads; started_++) std::thread(&ThreadPool::serve, this, started_).detach();

    job_ = {threads, task, context};
    for (int thread = 0; thread < threads; thread++) {
      shares_[thread].next.store(count * thread / threads, std::memory_order_relaxed);
      shares_[thread].end = count * (thread + 1) / threads;
    }
    open_ = true;
    jobNumber_++;
    // Once is enough, however long a sleeper takes to get a core.
    if (anyAsleep_ && anyAsleep_.exchange(false)) {
      const std::lock_guard lock(sleep_);
      wake_.notify_all();
    }

    const bool wasHelped = work(0) < count;
    // A helper that the system has not yet scheduled is not waited for.
    open_ = false;
    const Clock::time_point ownEnd = Clock::now();
    while (!spinUntil([&] { return helping_ == 0; })) std::this_thread::yield();
    crowding_.noteJob(start, ownEnd, wasHelped);
    return true;
  }

 private:
  struct Job {
    int threads;
    Task task;
    const void* context;
  };

  struct alignas(64) Share {
    std::atomic<int64_t> next;
    int64_t end;
  };

  // A thread starts on its own share, whose rows are in its cache from the last op, then helps the others.
  // Returns how many tasks it ran.
  int64_t work(int thread) {
    int64_t done = 0;
    for (int offset = 0; offset < job_.threads; offset++) {
      Share& share = shares_[(thread + offset) % job_.threads];
      for (int64_t index = share.next++; index < share.end; index = share.next++, done++)
        job_.task(job_.context, index);
    }
    return done;
  }

  void serve(int thread) {
    [[maybe_unused]] const FlushDenormals flush;
    for (uint64_t seen = 0;;) {
      const auto hasNews = [&] { return jobNumber_ != seen; };
      if (!spinUntil(hasNews)) {
        std::unique_lock lock(sleep_);
        // It is set before the last look at the news, so the caller sees it or the sleeper sees the job.
        while (!hasNews()) {
          anyAsleep_ = true;
          if (!hasNews()) wake_.wait(lock);
        }
      }
      seen = jobNumber_;
      helping_++;
      if (open_ && thread < job_.threads) work(thread);
      helping_--;
    }
  }

  std::mutex caller_, sleep_;
  std::condition_variable wake_;
  Crowding crowding_;
  int started_ = 1;
  Job job_{};
  alignas(64) std::atomic<uint64_t> jobNumber_ = 0;
  std::atomic<bool> open_ = false, anyAsleep_ = false;
  std::atomic<int> helping_ = 0;
  Share shares_[kMaxThreads]{};
};

}  // namespace

void runTasks(int threads, int64_t count, Task task, const void* context) {
  // Never destroyed: its threads may still be asleep in it when the process exits.
  static ThreadPool& pool = *new ThreadPool;
  [[maybe_unused]] const FlushDenormals flush;
  threads = int(std::min<int64_t>(threads, count));
  if (threads > 1 && pool.tryRun(threads, count, task, context)) return;
  for (int64_t index = 0; index < count; index++) task(context, index);
}

}  // namespace fprompt::cpu
