// What this machine offers. Where something is missing, the exception says how to mend it.
#pragma once

#include <string>

namespace fprompt::cuda {

std::string toolkitVersion();

// The newest CUDA that the driver supports.
std::string driverVersion();

// The first visible GPU, which is the one that the backend uses.
std::string gpuName();

}  // namespace fprompt::cuda
