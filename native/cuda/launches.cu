#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/pattern.cuh"
#include "cuda/launches.h"
#include "portable_kernels.h"

namespace fprompt::cuda {
namespace {

template <class Command>
void launchOne(const Command& given, const Command* latest, Context& context) {
  if constexpr (PerEntry<Command>) {
    forEach(context, given.pattern.entries, [=] __device__(int64_t entry) {
      const Command c = latest ? *latest : given;
      runEntry(c, rowOf(c.pattern, entry), entry);
    });
  } else if constexpr (Portable<Command> && !std::is_same_v<Command, Degrees>) {
    forEach(context, itemCount(given), [=] __device__(int64_t i) {
      const Command c = latest ? *latest : given;
      runItem(c, i);
    });
  } else {
    static_assert(!Counted<Command>, "A kernel with a counter must read `latest`.");
    kernel(given, context);
  }
}

}  // namespace

void launchCommand(const AnyCommand& command, const void* latest, Context& context) {
  std::visit([&](const auto& each) { launchOne(each, static_cast<decltype(&each)>(latest), context); },
             command);
}

}  // namespace fprompt::cuda
