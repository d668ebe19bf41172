#include "cuda/cuda_backend.h"
#include "cuda/graph_player.h"
#include "cuda/kernels/launch.cuh"
#include "cuda/launches.h"
#include "cuda/machine.h"

namespace fprompt::cuda {
namespace {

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

class CudaBackend : public Backend {
 public:
  explicit CudaBackend(const std::string& spmm) : driver_(driverVersion()), gpu_(gpuName()), context_(spmm) {
    requireMachineCode(context_);
  }

  void* allocate(size_t bytes) override { return allocateOnDevice(bytes); }

  // cudaFree waits for the device. It fails only after an error that every later call reports too.
  void release(void* memory, size_t) noexcept override { cudaFree(memory); }

  void upload(void* destination, const void* host, size_t bytes) override {
    transfer(destination, host, bytes, cudaMemcpyHostToDevice);
    synchronize();
  }

  void download(void* host, const void* source, size_t bytes) override {
    transfer(host, source, bytes, cudaMemcpyDeviceToHost);
    synchronize();
  }

  void copy(void* destination, const void* source, size_t bytes) override {
    transfer(destination, source, bytes, cudaMemcpyDeviceToDevice);
  }

  void synchronize() override { check(cudaStreamSynchronize(context_.stream()), "cudaStreamSynchronize"); }

  Settings describe() const override {
    Settings description = context_.describe();
    description.insert({{"gpu", gpu_}, {"driver", driver_}, {"toolkit", toolkitVersion()}});
    return description;
  }

  void share(BufferPool& pool) override { context_.share(pool); }

  void forget(const void* indices) noexcept override {
    std::erase_if(context_.products, [&](const auto& product) {
      return std::get<0>(product.first) == indices || std::get<1>(product.first) == indices;
    });
  }

  void run(const AnyCommand& command) override { launchCommand(command, nullptr, context_); }

  int sweepThreads() const override { return 0; }
  std::unique_ptr<Player> newPlayer() override { return newGraphPlayer(context_); }

 private:
  void transfer(void* destination, const void* source, size_t bytes, cudaMemcpyKind direction) {
    if (bytes == 0) return;
    check(cudaMemcpyAsync(destination, source, bytes, direction, context_.stream()), "cudaMemcpyAsync");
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
