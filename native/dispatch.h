// Turns the numbers that JavaScript sends into a command that is safe to run.
#pragma once

#include "arguments.h"
#include "backend.h"

namespace fprompt {

// `command` is a position in FPROMPT_COMMANDS.
AnyCommand readCommand(int64_t command, std::span<const double> arguments, Operands& operands);

}  // namespace fprompt
