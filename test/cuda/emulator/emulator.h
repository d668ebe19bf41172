// A GPU for tests: one fiber per thread, blocks in sequence, and memory that the host cannot touch.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>
#include <mutex>

#pragma GCC visibility push(default)
namespace emulator {

inline constexpr int kWarpSize = 32;

extern uint3 threadIdx, blockIdx;
extern dim3 blockDim, gridDim;

// Does the work at once. While the stream is being captured, it goes into the graph instead.
cudaError_t enqueue(cudaStream_t stream, std::function<cudaError_t()> work);

// With EMULATOR_ORDER=reversed, the last thread and the last block run first.
cudaError_t launch(const cudaLaunchConfig_t& config, const std::function<void()>& kernel);
void waitForBlock();
uint64_t exchange(unsigned mask, uint64_t value, int sourceLane);

// Device memory can be read and written only while one of these exists.
class DeviceAccess {
 public:
  DeviceAccess();
  ~DeviceAccess();

 private:
  const std::lock_guard<std::mutex> lock_;
};

// Whether the range lies within one live allocation. It needs a DeviceAccess.
bool isOnDevice(const void* start, size_t bytes);

// A whole number from the environment, by which a test describes the machine.
int setting(const char* name, int otherwise);

}  // namespace emulator
#pragma GCC visibility pop
