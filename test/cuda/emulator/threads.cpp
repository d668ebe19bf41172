// Runs a grid. Each thread goes as far as it can before the next starts, which exposes a missing barrier.
#include <setjmp.h>
#include <ucontext.h>

#include <cstdio>
#include <cstdlib>
#include <span>
#include <stdexcept>
#include <string_view>

#include "emulator.h"

namespace emulator {

uint3 threadIdx, blockIdx;
dim3 blockDim, gridDim;

namespace {

constexpr unsigned kMostThreads = 1024, kStackBytes = 32 << 10;

enum class State { fresh, ready, exchanging, atBarrier, finished };

// ucontext gives a fiber its stack. Switches use _longjmp, which makes no system call.
struct Fiber {
  State state;
  unsigned mask;
  int sourceLane;
  uint64_t offered, received;
  jmp_buf start, resume;
  alignas(16) char stack[kStackBytes];
};

Fiber fibers[kMostThreads];
jmp_buf scheduler;
const std::function<void()>* kernel;

[[noreturn]] void fiberMain() {
  if (_setjmp(fibers[threadIdx.x].start)) {
    (*kernel)();
    fibers[threadIdx.x].state = State::finished;
  }
  _longjmp(scheduler, 1);
}

void createFibers() {
  for (threadIdx.x = 0; threadIdx.x < kMostThreads; threadIdx.x++) {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {fibers[threadIdx.x].stack, 0, kStackBytes};
    makecontext(&context, fiberMain, 0);
    if (!_setjmp(scheduler)) setcontext(&context);
  }
}

void suspend(State state) {
  fibers[threadIdx.x].state = state;
  if (!_setjmp(fibers[threadIdx.x].resume)) _longjmp(scheduler, 1);
}

void advance(Fiber& fiber) {
  if (fiber.state != State::fresh && fiber.state != State::ready) return;
  threadIdx.x = unsigned(&fiber - fibers);
  if (!_setjmp(scheduler)) _longjmp(fiber.state == State::fresh ? fiber.start : fiber.resume, 1);
}

bool reversed;

unsigned inOrder(unsigned position, size_t count) { return reversed ? count - 1 - position : position; }

// Completes each shuffle that all its lanes have reached, and tells whether there was one.
bool completeShuffles(std::span<Fiber> warp) {
  unsigned waiting = 0;
  for (unsigned lane = 0; lane < warp.size(); lane++) {
    if (warp[lane].state == State::exchanging) waiting |= 1u << lane;
  }
  bool completed = false;
  for (Fiber& fiber : warp) {
    if (fiber.state != State::exchanging || (fiber.mask & ~waiting) != 0) continue;
    const unsigned lanes = 1u << fiber.sourceLane | 1u << (&fiber - warp.data());
    if ((lanes & ~fiber.mask) != 0 || warp[fiber.sourceLane].mask != fiber.mask) {
      throw std::logic_error("a shuffle reads outside its mask");
    }
    fiber.received = warp[fiber.sourceLane].offered;
    fiber.state = State::ready;
    completed = true;
  }
  if (waiting && !completed) throw std::logic_error("a lane never reaches a shuffle that names it");
  return completed;
}

void runWarp(std::span<Fiber> warp) {
  do {
    for (unsigned i = 0; i < warp.size(); i++) advance(warp[inOrder(i, warp.size())]);
  } while (completeShuffles(warp));
}

void runBlock(std::span<Fiber> block) {
  for (Fiber& fiber : block) fiber.state = State::fresh;
  const unsigned warps = (block.size() + kWarpSize - 1) / kWarpSize;
  for (size_t waiting = block.size(); waiting > 0;) {
    for (unsigned i = 0; i < warps; i++) {
      const size_t first = inOrder(i, warps) * kWarpSize;
      runWarp(block.subspan(first, std::min<size_t>(kWarpSize, block.size() - first)));
    }
    waiting = 0;
    for (Fiber& fiber : block) {
      if (fiber.state != State::atBarrier) continue;
      fiber.state = State::ready;
      waiting++;
    }
    if (waiting > 0 && waiting < block.size()) throw std::logic_error("a thread never reaches a barrier");
  }
}

bool isLineWithin(dim3 size, unsigned most) { return size.x > 0 && size.x <= most && size.y * size.z == 1; }

}  // namespace

void waitForBlock() { suspend(State::atBarrier); }

uint64_t exchange(unsigned mask, uint64_t value, int sourceLane) {
  Fiber& fiber = fibers[threadIdx.x];
  fiber.mask = mask;
  fiber.offered = value;
  fiber.sourceLane = sourceLane;
  suspend(State::exchanging);
  return fiber.received;
}

cudaError_t launch(const cudaLaunchConfig_t& config, const std::function<void()>& body) {
  if (!isLineWithin(config.gridDim, INT32_MAX) || !isLineWithin(config.blockDim, kMostThreads)) {
    return cudaErrorInvalidConfiguration;
  }
  if (!config.stream) return cudaErrorInvalidResourceHandle;
  const DeviceAccess access;
  if (!kernel) createFibers();
  const char* order = std::getenv("EMULATOR_ORDER");
  reversed = order && std::string_view(order) == "reversed";
  kernel = &body;
  gridDim = config.gridDim;
  blockDim = config.blockDim;
  try {
    for (unsigned i = 0; i < gridDim.x; i++) {
      blockIdx.x = inOrder(i, gridDim.x);
      runBlock({fibers, blockDim.x});
    }
  } catch (const std::logic_error& fault) {
    std::fprintf(stderr, "emulator: in block %u, %s\n", blockIdx.x, fault.what());
    return cudaErrorLaunchFailure;
  }
  return cudaSuccess;
}

}  // namespace emulator
