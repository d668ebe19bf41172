// The calls of the CUDA runtime that the backend makes. Everything finishes before it returns.
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <map>

#include "emulator.h"

namespace emulator {
namespace {

constexpr size_t kCapacity = size_t{2} << 30, kAlignment = 256;

// One range, so that a single call opens or closes all of it. Addresses are not used twice.
char* const arena = static_cast<char*>(
    mmap(nullptr, kCapacity, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
size_t used = 0;
std::map<const char*, size_t> allocations;
std::mutex mutex;

}  // namespace

DeviceAccess::DeviceAccess() : lock_(mutex) { mprotect(arena, used, PROT_READ | PROT_WRITE); }
DeviceAccess::~DeviceAccess() { mprotect(arena, used, PROT_NONE); }

bool isOnDevice(const void* start, size_t bytes) {
  const char* first = static_cast<const char*>(start);
  const auto following = allocations.upper_bound(first);
  if (following == allocations.begin()) return false;
  const auto [base, size] = *std::prev(following);
  return first + bytes <= base + size;
}

int setting(const char* name, int otherwise) {
  const char* value = std::getenv(name);
  return value ? std::atoi(value) : otherwise;
}

}  // namespace emulator

using namespace emulator;

struct CUstream_st {};

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  {
    const std::lock_guard lock(mutex);
    if (bytes > kCapacity - used || bytes >> 20 >= size_t(setting("EMULATOR_FREE_MB", 1024)))
      return cudaErrorMemoryAllocation;
    *memory = arena + used;
    allocations[arena + used] = bytes;
    used += (bytes + kAlignment - 1) / kAlignment * kAlignment;
  }
  // As floats, fresh memory is NaN. Only its start is filled, which spares the pages of a large workspace.
  const DeviceAccess access;
  std::memset(*memory, 0xff, std::min<size_t>(bytes, 1 << 20));
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  const std::lock_guard lock(mutex);
  return allocations.erase(static_cast<char*>(memory)) ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const DeviceAccess access;
  const bool fits = isOnDevice(to, bytes) == (kind != cudaMemcpyDeviceToHost) &&
                    isOnDevice(from, bytes) == (kind != cudaMemcpyHostToDevice);
  if (!stream || !fits) return cudaErrorInvalidValue;
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t stream) {
  const DeviceAccess access;
  if (!stream || !isOnDevice(memory, bytes)) return cudaErrorInvalidValue;
  std::memset(memory, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  *stream = new CUstream_st;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return stream ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = setting("EMULATOR_DRIVER", CUDART_VERSION);
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = setting("EMULATOR_GPUS", 1);
  return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int) {
  *properties = {};
  std::strcpy(properties->name, "Emulator");
  return cudaSuccess;
}

cudaError_t cudaGetLastError() { return cudaSuccess; }

const char* cudaGetErrorString(cudaError_t error) {
  if (error == cudaErrorLaunchFailure) return "the kernel broke a rule of the emulator";
  return error == cudaErrorInvalidConfiguration ? "invalid grid or block" : "invalid argument";
}
