// The calls of the CUDA runtime that the backend makes. Outside a capture, everything finishes before it
// returns.
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "emulator.h"

struct CUgraph_st {
  std::vector<std::function<cudaError_t()>> work;
};

struct CUgraphExec_st : CUgraph_st {};

struct CUstream_st {
  CUgraph_st* capture = nullptr;
};

namespace emulator {
namespace {

constexpr size_t kCapacity = size_t{2} << 30, kAlignment = 256;

// One range, so that a single call opens or closes all of it. Addresses are not used twice.
char* const arena = static_cast<char*>(
    mmap(nullptr, kCapacity, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
size_t used = 0;
std::map<const char*, size_t> allocations;
std::mutex mutex;
thread_local bool isCapturing = false;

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

cudaError_t enqueue(cudaStream_t stream, std::function<cudaError_t()> work) {
  if (!stream) return cudaErrorInvalidResourceHandle;
  if (!stream->capture) return work();
  stream->capture->work.push_back(std::move(work));
  return cudaSuccess;
}

int setting(const char* name, int otherwise) {
  const char* value = std::getenv(name);
  return value ? std::atoi(value) : otherwise;
}

}  // namespace emulator

using namespace emulator;

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  if (isCapturing) return cudaErrorStreamCaptureUnsupported;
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
  // A graph would read the host's memory again on each launch.
  if (isCapturing) return cudaErrorStreamCaptureUnsupported;
  const DeviceAccess access;
  const bool fits = isOnDevice(to, bytes) == (kind != cudaMemcpyDeviceToHost) &&
                    isOnDevice(from, bytes) == (kind != cudaMemcpyHostToDevice);
  if (!stream || !fits) return cudaErrorInvalidValue;
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t stream) {
  return enqueue(stream, [=] {
    const DeviceAccess access;
    if (!isOnDevice(memory, bytes)) return cudaErrorInvalidValue;
    std::memset(memory, value, bytes);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
  if (!stream || isCapturing) return cudaErrorInvalidValue;
  stream->capture = new CUgraph_st;
  isCapturing = true;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  *graph = std::exchange(stream->capture, nullptr);
  isCapturing = false;
  return *graph ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* launchable, cudaGraph_t graph, unsigned long long) {
  *launchable = new CUgraphExec_st{*graph};
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
  if (!stream || setting("EMULATOR_REFUSE_GRAPHS", 0)) return cudaErrorInvalidValue;
  for (const auto& work : graph->work) {
    if (const cudaError_t status = work(); status != cudaSuccess) return status;
  }
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) {
  delete graph;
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
  return stream && !stream->capture ? cudaSuccess : cudaErrorInvalidValue;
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
