// The process's one pool of threads.
#pragma once

#include <cstdint>

namespace fprompt::cpu {

#ifdef __wasm__
inline constexpr int kMaxThreads = 1;
#else
inline constexpr int kMaxThreads = 256;
#endif

using Task = void (*)(const void* context, int64_t index);

// Runs task(context, i) for every i below count on up to `threads` threads, the caller's included, and
// returns when all are done. If another caller has the pool, the caller does all the work itself.
void runTasks(int threads, int64_t count, Task task, const void* context);

}  // namespace fprompt::cpu
