// Measures what this machine can do at best, with none of our kernels.
//   ceiling THREADS BYTES...   prints float32 FLOP/s, then for each size the bytes/s of streaming through it
#include <algorithm>
#include <barrier>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#if defined(__AVX512F__)
constexpr int kLanes = 16;
#elif defined(__AVX__)
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif

typedef float Vector __attribute__((vector_size(4 * kLanes)));

constexpr int kTrials = 15;
// Enough independent chains to hide the latency of a multiply-add, and few enough to stay in registers.
constexpr int kChains = 12;
constexpr long kRounds = 2'000'000;
constexpr double kBytesPerTrial = 2e8;

// Hidden from the compiler, so that it can neither fold the work nor drop it.
volatile float one = 1;
thread_local volatile float sink;

// The seconds of the best trial, with every thread calling work(thread) at once.
template <class Work>
double bestSeconds(int threads, Work work) {
  using Clock = std::chrono::steady_clock;
  std::barrier together(threads);
  double best = 1e9;
  const auto runTrials = [&](int thread) {
    for (int trial = 0; trial < kTrials; trial++) {
      together.arrive_and_wait();
      const auto start = Clock::now();
      work(thread);
      together.arrive_and_wait();
      if (thread == 0) best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count());
    }
  };
  std::vector<std::thread> team;
  for (int thread = 0; thread < threads; thread++) team.emplace_back(runTrials, thread);
  for (auto& member : team) member.join();
  return best;
}

void multiplyAdd(int) {
  const Vector half = Vector{} + one / 2;
  Vector chains[kChains];
  for (int i = 0; i < kChains; i++) chains[i] = half * float(i);
  for (long round = 0; round < kRounds; round++) {
#pragma GCC unroll 12
    for (int i = 0; i < kChains; i++) chains[i] = chains[i] * half + half;
  }
  for (int i = 0; i < kChains; i++) sink = chains[i][0];
}

// The better of only reading a block, and of reading it and writing it back.
double bandwidth(int threads, double bytes) {
  const long length = 4 * long(bytes / threads / sizeof(Vector) / 4 + 1);
  const long passes = long(kBytesPerTrial / bytes) + 1;
  std::vector<std::vector<Vector>> blocks(threads, std::vector<Vector>(length, Vector{} + one));
  const double reading = bestSeconds(threads, [&](int thread) {
    const Vector* block = blocks[thread].data();
    Vector a{}, b{}, c{}, d{};
    for (long pass = 0; pass < passes; pass++) {
      for (long i = 0; i < length; i += 4)
        a += block[i], b += block[i + 1], c += block[i + 2], d += block[i + 3];
    }
    sink = (a + b + c + d)[0];
  });
  const double updating = bestSeconds(threads, [&](int thread) {
    for (long pass = 0; pass < passes; pass++) {
      const float factor = one;
      for (Vector& vector : blocks[thread]) vector *= factor;
    }
  });
  return double(threads) * passes * length * sizeof(Vector) / std::min(reading, updating / 2);
}

int main(int count, char** words) {
  const int threads = std::atoi(words[1]);
  std::printf("[%g", 2.0 * threads * kRounds * kChains * kLanes / bestSeconds(threads, multiplyAdd));
  for (int i = 2; i < count; i++) std::printf(", %g", bandwidth(threads, std::atof(words[i])));
  std::puts("]");
}
