// The portable kernels' loops, which the compiler vectorises where it can.
#include "cpu/kernels/simd.h"
#include "portable_kernels.h"

namespace fprompt::cpu {
namespace {

// Taking the command by value tells the compiler that no store changes it.
template <Portable Command>
void loop(const Command command, int64_t begin, int64_t end) {
  for (int64_t i = begin; i < end; i++) runItem(command, i);
}

template <class Command>
void loop(const Command, int64_t, int64_t) {}

}  // namespace

#define X(Command)                                                          \
  template <>                                                               \
  void runItems<kIsa>(const Command& command, int64_t begin, int64_t end) { \
    loop(command, begin, end);                                              \
  }
FPROMPT_COMMANDS(X)
#undef X

}  // namespace fprompt::cpu
