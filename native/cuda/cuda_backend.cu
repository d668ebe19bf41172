#include "cuda/cuda_backend.h"
#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/pattern.cuh"
#include "cuda/machine.h"
#include "portable_kernels.h"

namespace fprompt::cuda {
namespace {

template <class Command>
void runCommand(const Command& c, Context& context) {
  if constexpr (PerEntry<Command>) {
    forEach(context, c.pattern.entries,
            [=] __device__(int64_t entry) { runEntry(c, rowOf(c.pattern, entry), entry); });
  } else if constexpr (Portable<Command> && !std::is_same_v<Command, Degrees>) {
    forEach(context, itemCount(c), [=] __device__(int64_t i) { runItem(c, i); });
  } else {
    kernel(c, context);
  }
}

__global__ void doNothing() {}

// A GPU that this build has no code for is refused here, and not in the middle of a run.
void requireMachineCode(Context& context) {
  try {
    launch(context, doNothing, 1, 1);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::string(error.what()) +
                             " The addon was compiled for " FPROMPT_CUDA_ARCHITECTURES
                             ". For another GPU, set CUDAARCHS and run: fprompt doctor --rebuild");
  }
}

class CudaBackend : public BackendOf<CudaBackend> {
 public:
  explicit CudaBackend(const std::string& spmm)
      : driver_(driverVersion()), gpu_(gpuName()), context_(*this, spmm) {
    requireMachineCode(context_);
  }

  void* allocate(size_t bytes) override {
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
      // The pool tries again, and a library must not find this error pending.
      cudaGetLastError();
      return nullptr;
    }
    check(status, "cudaMalloc");
    return memory;
  }

  // cudaFree waits for the device. It fails only after an error that every later call reports too.
  void release(void* memory, size_t) noexcept override { cudaFree(memory); }

  void upload(void* destination, const void* host, size_t bytes) override {
    copy(destination, host, bytes, cudaMemcpyHostToDevice);
  }

  void download(void* host, const void* source, size_t bytes) override {
    copy(host, source, bytes, cudaMemcpyDeviceToHost);
  }

  void synchronize() override { check(cudaStreamSynchronize(context_.stream()), "cudaStreamSynchronize"); }

  Settings describe() const override {
    Settings description = context_.describe();
    description.insert({{"gpu", gpu_}, {"driver", driver_}, {"toolkit", toolkitVersion()}});
    return description;
  }

  template <class Command>
  void execute(const Command& command) {
    runCommand(command, context_);
  }

 private:
  void copy(void* destination, const void* source, size_t bytes, cudaMemcpyKind direction) {
    if (bytes == 0) return;
    check(cudaMemcpyAsync(destination, source, bytes, direction, context_.stream()), "cudaMemcpyAsync");
    synchronize();
  }

  const std::string driver_, gpu_;
  Context context_;
};

}  // namespace

std::unique_ptr<Backend> openBackend(const Settings& settings) {
  try {
    return std::make_unique<CudaBackend>(settings.contains("spmm") ? settings.at("spmm") : "auto");
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::string("Cannot use CUDA: ") + error.what());
  } catch (const std::bad_alloc&) {
    throw std::runtime_error("Cannot use CUDA: the GPU's memory is full. nvidia-smi shows what holds it.");
  }
}

}  // namespace fprompt::cuda
