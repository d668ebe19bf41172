// Turns the numbers that JavaScript sends into a command, and runs it.
#pragma once

#include "arguments.h"
#include "backend.h"

namespace fprompt {

// `command` is a position in FPROMPT_COMMANDS.
void dispatch(int64_t command, Arguments& arguments, Backend& backend);

}  // namespace fprompt
