// Replays a recording as a CUDA graph: one copy of its counters to the device, and one launch.
#pragma once

#include "cuda/context.h"

namespace fprompt::cuda {

std::unique_ptr<Player> newGraphPlayer(Context& context);

}  // namespace fprompt::cuda
