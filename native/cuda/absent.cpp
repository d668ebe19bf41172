// Stands in for the CUDA backend where it was not built, and says why.
#include <stdexcept>

#include "cuda/cuda_backend.h"

namespace fprompt::cuda {
namespace {

const std::string kCause = "the addon was built without CUDA, because " FPROMPT_CUDA_ABSENT
                           ". With the CUDA Toolkit (12 or later) in place, run: fprompt doctor --rebuild";

}  // namespace

std::vector<Finding> survey() { return {{"CUDA build", false, kCause}}; }

std::unique_ptr<Backend> openBackend(const Settings&) {
  throw std::runtime_error("Cannot use CUDA: " + kCause);
}

}  // namespace fprompt::cuda
