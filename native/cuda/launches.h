// Puts any command on the stream.
#pragma once

#include "cuda/context.h"

namespace fprompt::cuda {

// A graph freezes its kernels' arguments. So those of a command with a counter are read from the device.
template <class Command>
concept Counted = requires(Command command) { command.key; } || std::is_same_v<Command, Adam>;

// `latest` is null, or where the device holds the current version of a Counted command.
void launchCommand(const AnyCommand& command, const void* latest, Context& context);

}  // namespace fprompt::cuda
