#include "cpu/cpu_backend.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <stdexcept>

#include "cpu/host_memory.h"
#include "cpu/thread_choice.h"
#include "cpu/tiles.h"
#include "cpu/workers.h"
#include "portable_kernels.h"
#include "sort_keys.h"

namespace fprompt::cpu {
namespace {

// An item of scalar code costs about as much as this many vectorised floats.
constexpr int64_t kScalarCost = 16;

// Those that the compiler vectorises cost less.
template <class Command>
constexpr int64_t kItemCost =
    std::is_same_v<Command, Adam> || std::is_same_v<Command, Uniform> || std::is_same_v<Command, Dropout>
        ? 2
        : kScalarCost;

template <Isa isa>
struct Execute {
  template <class Command>
  void operator()(const Command& command, const Workers& workers) const {
    kernel<isa>(command, workers);
  }

  template <Portable Command>
  void operator()(const Command& command, const Workers& workers) const {
    const auto run = [&](int64_t begin, int64_t end) { runItems<isa>(command, begin, end); };
    if constexpr (requires { command.pattern; }) {
      workers.forRows(command.pattern, kScalarCost, run);
    } else {
      workers.forRanges(command.count, kItemCost<Command>, run);
    }
  }

  void operator()(const Sort& c, const Workers& workers) const {
    std::vector<uint64_t> keys(c.outer * c.length * c.inner);
    workers.forRanges(c.outer * c.inner, 8 * kScalarCost * c.length, [&](int64_t begin, int64_t end) {
      for (int64_t line = begin; line < end; line++) {
        uint64_t* own = keys.data() + line * c.length;
        const int64_t first = flatPosition(c, line, 0);
        for (int64_t i = 0; i < c.length; i++) own[i] = sortKey(c, first + i * c.inner);
        std::sort(own, own + c.length);
        for (int64_t i = 0; i < c.length; i++) storeSorted(c, first + i * c.inner, own[i]);
      }
    });
  }

  // There are far fewer Feistel steps than items, so each is worked out once.
  void operator()(const Permutation& command, const Workers& workers) const {
    const uint32_t side = squareSide(command);
    std::vector<uint32_t> table(kFeistelRounds * side);
    for (uint32_t i = 0; i < table.size(); i++) table[i] = feistelStep(command, side, i / side, i % side);
    workers.forRanges(command.count, kScalarCost / 2, [&](int64_t begin, int64_t end) {
      const Permutation local = command;
      const auto step = [side, steps = table.data()](uint32_t round, uint32_t column) {
        return steps[round * side + column];
      };
      for (int64_t i = begin; i < end; i++) permute(local, side, i, step);
    });
  }
};

template <Isa isa>
class SweepPlayer : public Player {
 public:
  explicit SweepPlayer(const Workers& workers) : workers_(workers) {}

  void play(std::span<const AnyCommand> commands, std::span<const Sweep> sweeps) override {
    const auto start = std::chrono::steady_clock::now();
    const Workers& workers = choice_.isAlone() ? kAlone : workers_;
    // Each sweep starts where the last one ended, on the rows that are still in the cache.
    bool backwards = true;
    for (const Sweep& sweep : sweeps) {
      backwards ^= sweep.tiles > 1;
      runSweep(sweep, commands, workers, Execute<isa>{}, backwards);
    }
    choice_.note(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }

 private:
  const Workers& workers_;
  ThreadChoice choice_;
};

template <Isa isa>
class CpuBackend : public Backend {
 public:
  CpuBackend(std::string name, int threads) : name_(std::move(name)), threads_(threads), workers_(threads) {}

  void* allocate(size_t bytes) override { return allocateHost(bytes); }
  void release(void* memory, size_t bytes) noexcept override { releaseHost(memory, bytes); }

  void upload(void* destination, const void* host, size_t bytes) override { copy(destination, host, bytes); }
  void download(void* host, const void* source, size_t bytes) override { copy(host, source, bytes); }
  void copy(void* destination, const void* source, size_t bytes) override {
    if (bytes > 0) std::memcpy(destination, source, bytes);
  }
  void synchronize() override {}

  Settings describe() const override {
    return {{"instructionSet", name_}, {"threads", std::to_string(threads_)}};
  }

  void run(const AnyCommand& command) override {
    std::visit([&](const auto& each) { Execute<isa>{}(each, workers_); }, command);
  }

  int sweepThreads() const override { return threads_; }
  std::unique_ptr<Player> newPlayer() override { return std::make_unique<SweepPlayer<isa>>(workers_); }

 private:
  const std::string name_;
  const int threads_;
  const Workers workers_;
};

}  // namespace

std::vector<std::string> supportedInstructionSets() {
#ifdef __x86_64__
  std::vector<std::string> names;
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) names.push_back("avx512");
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) names.push_back("avx2");
  names.push_back("sse2");
  return names;
#elif defined(__aarch64__)
  return {"neon"};
#elif defined(__wasm_simd128__)
  return {"simd128"};
#else
  return {"generic"};
#endif
}

std::unique_ptr<Backend> openBackend(const Settings& settings) {
  const std::vector<std::string> supported = supportedInstructionSets();
  const std::string name = settings.contains("instructionSet") ? settings.at("instructionSet") : supported[0];
  if (std::find(supported.begin(), supported.end(), name) == supported.end()) {
    throw std::invalid_argument("This processor cannot run the instruction set " + name + ".");
  }
  const int threads =
      settings.contains("threads") ? std::clamp(std::stoi(settings.at("threads")), 1, kMaxThreads) : 1;
#ifdef __x86_64__
  if (name == "avx512") return std::make_unique<CpuBackend<Isa::avx512>>(name, threads);
  if (name == "avx2") return std::make_unique<CpuBackend<Isa::avx2>>(name, threads);
#endif
  return std::make_unique<CpuBackend<Isa::baseline>>(name, threads);
}

}  // namespace fprompt::cpu
