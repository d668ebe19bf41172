#include "cuda/machine.h"

#include "cuda/cuda_backend.h"
#include "cuda/libraries.h"
#include "cuda/status.h"

namespace fprompt::cuda {
namespace {

std::string dotted(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

Finding examine(const char* part, std::string (*describe)()) {
  try {
    return {part, true, describe()};
  } catch (const std::runtime_error& error) {
    return {part, false, error.what()};
  }
}

}  // namespace

std::string toolkitVersion() { return dotted(CUDART_VERSION); }

std::string driverVersion() {
  int version = 0;
  check(cudaDriverGetVersion(&version), "cudaDriverGetVersion");
  if (version == 0) {
    throw std::runtime_error(
        "no NVIDIA driver was found. Install one, or start the container with --gpus all, or use the CPU.");
  }
  if (version / 1000 < CUDART_VERSION / 1000) {
    throw std::runtime_error("the NVIDIA driver supports CUDA " + dotted(version) +
                             ", and the addon was built with " + toolkitVersion() +
                             ". Update the driver, or rebuild with an older toolkit.");
  }
  return dotted(version);
}

std::string gpuName() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorNoDevice) {
    throw std::runtime_error("the NVIDIA driver sees no GPU. Check nvidia-smi and CUDA_VISIBLE_DEVICES.");
  }
  check(status, "cudaGetDeviceCount");
  cudaDeviceProp gpu;
  check(cudaGetDeviceProperties(&gpu, 0), "cudaGetDeviceProperties");
  return std::string(gpu.name) + " (sm_" + std::to_string(gpu.major * 10 + gpu.minor) + ")";
}

std::vector<Finding> survey() {
  std::vector<Finding> findings{
      {"CUDA build", true, "toolkit " + toolkitVersion() + ", for " FPROMPT_CUDA_ARCHITECTURES},
      examine("Driver", [] { return "supports CUDA " + driverVersion(); }),
  };
  if (findings.back().works) findings.push_back(examine("GPU", gpuName));
  findings.push_back(examine("cuBLAS", [] { return blasLibrary().version.text(); }));
  findings.push_back(examine("cuSPARSE", [] { return sparseLibrary().version.text(); }));
  return findings;
}

}  // namespace fprompt::cuda
