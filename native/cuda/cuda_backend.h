// The CUDA backend. A build without CUDA links absent.cpp in its place.
#pragma once

#include <memory>
#include <vector>

#include "backend.h"

namespace fprompt::cuda {

// One thing that the backend needs: its version if it works, or else what is wrong and how to mend it.
struct Finding {
  std::string part;
  bool works;
  std::string text;
};

std::vector<Finding> survey();

// Settings: `spmm`, which is auto, cusparse or rowwise.
std::unique_ptr<Backend> openBackend(const Settings& settings);

}  // namespace fprompt::cuda
