// The portable kernels' loops, which the compiler vectorises where it can.
#include "cpu/kernels/simd.h"
#include "portable_kernels.h"

namespace fprompt::cpu {

// Taking the command by value tells the compiler that no store changes it.
template <Isa isa, class Command>
void runItems([[maybe_unused]] const Command command, [[maybe_unused]] int64_t begin,
              [[maybe_unused]] int64_t end) {
  if constexpr (Portable<Command>) {
    for (int64_t i = begin; i < end; i++) runItem(command, i);
  }
}

#define X(Command) template void runItems<kIsa>(Command, int64_t, int64_t);
FPROMPT_COMMANDS(X)
#undef X

}  // namespace fprompt::cpu
