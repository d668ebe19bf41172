// The CPU backend.
#pragma once

#include <memory>
#include <vector>

#include "backend.h"

namespace fprompt::cpu {

// Those that this processor can run, the fastest first.
std::vector<std::string> supportedInstructionSets();

// Settings: `threads`, and `instructionSet` to override the fastest.
std::unique_ptr<Backend> openBackend(const Settings& settings);

}  // namespace fprompt::cpu
