#include "cuda/graph_player.h"

#include <cstring>

#include "cuda/launches.h"

namespace fprompt::cuda {
namespace {

// Room for any one command.
struct alignas(16) Slot {
  char bytes[sizeof(AnyCommand)];
};

bool isCounted(const AnyCommand& command) {
  return std::visit([]<class Command>(const Command&) { return Counted<Command>; }, command);
}

class GraphPlayer : public Player {
 public:
  explicit GraphPlayer(Context& context) : context_(context) {}

  // Nothing may be allocated or loaded during a capture, so a first run on the stream sees to all that.
  void play(std::span<const AnyCommand> commands, std::span<const Sweep>) override {
    sendCounters(commands);
    if (!hasRun_) {
      launchAll(commands);
      hasRun_ = true;
      return;
    }
    if (!graph_) capture(commands);
    check(cudaGraphLaunch(graph_.get(), context_.stream()), "cudaGraphLaunch");
  }

 private:
  void sendCounters(std::span<const AnyCommand> commands) {
    std::vector<Slot> slots;
    for (const AnyCommand& command : commands) {
      if (!isCounted(command)) continue;
      std::visit([&](const auto& each) { std::memcpy(slots.emplace_back().bytes, &each, sizeof each); },
                 command);
    }
    if (slots.empty()) return;
    if (!slots_) slots_ = context_.reserve<Slot>(std::ssize(slots));
    // The driver stages pageable memory before it returns, so there is no need to wait.
    check(cudaMemcpyAsync(slots_.get(), slots.data(), slots.size() * sizeof(Slot), cudaMemcpyHostToDevice,
                          context_.stream()),
          "cudaMemcpyAsync");
  }

  void launchAll(std::span<const AnyCommand> commands) {
    scratch_.used = 0;
    context_.kept = &scratch_;
    const Owned<Context> restore(&context_, [](Context* context) { context->kept = nullptr; });
    const Slot* slot = slots_.get();
    for (const AnyCommand& command : commands)
      launchCommand(command, isCounted(command) ? slot++ : nullptr, context_);
  }

  void capture(std::span<const AnyCommand> commands) {
    // Workers have streams of their own, and must stay free to allocate.
    check(cudaStreamBeginCapture(context_.stream(), cudaStreamCaptureModeThreadLocal),
          "cudaStreamBeginCapture");
    std::exception_ptr failure;
    try {
      launchAll(commands);
    } catch (...) {
      failure = std::current_exception();
    }
    cudaGraph_t captured = nullptr;
    const cudaError_t status = cudaStreamEndCapture(context_.stream(), &captured);
    const Owned<CUgraph_st> owned(captured, cudaGraphDestroy);
    if (failure) std::rethrow_exception(failure);
    check(status, "cudaStreamEndCapture");

    cudaGraphExec_t graph;
    check(cudaGraphInstantiate(&graph, captured, 0), "cudaGraphInstantiate");
    graph_ = {graph, cudaGraphExecDestroy};
  }

  Context& context_;
  bool hasRun_ = false;
  KeptScratch scratch_;
  Owned<Slot> slots_;
  Owned<CUgraphExec_st> graph_;
};

}  // namespace

std::unique_ptr<Player> newGraphPlayer(Context& context) { return std::make_unique<GraphPlayer>(context); }

}  // namespace fprompt::cuda
