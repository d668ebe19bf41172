// Arguments arrive in the order of each command's fields, as src/autograd/commands.ts lists them.
#include "dispatch.h"

#include <cmath>

namespace fprompt {
namespace {

constexpr Formula kFormulas[] = {
#define X(name, value) Formula::name,
    FPROMPT_FORMULAS(X)
#undef X
};

void read(Arguments& in, Map& c) {
  c = {in.choice(std::end(kFormulas)[-1]), in.scalar(), {in.size(), in.size(), in.size()}, {}, {}, {}};
  c.a = in.strided<const float>(c.shape);
  c.b = in.strided<const float>(c.shape);
  c.out = in.strided<float>(c.shape);
  require(c.out.strides[2] == 1, "Output rows must be contiguous.");
}

void read(Arguments& in, Sum& c) {
  const int64_t outer = in.size(), length = in.size(), inner = in.size();
  c = {outer, length, inner, in.scalar(), in.floats({outer, length, inner}), in.floats({outer, inner})};
}

void read(Arguments& in, Gemm& c) {
  const int64_t m = in.size(), n = in.size(), k = in.size();
  c = {
      m, n, k, in.flag(), in.flag(), in.floats({m, k}), in.floats({k, n}), in.epilogue(n), in.floats({m, n})};
}

void read(Arguments& in, Spmm& c) {
  c.pattern = in.pattern();
  c.width = in.size();
  c.values = in.floats({c.pattern.entries});
  c.x = in.floats({c.pattern.columns, c.width});
  c.epilogue = in.epilogue(c.width);
  c.out = in.floats({c.pattern.rows, c.width});
}

void read(Arguments& in, EdgeDot& c) {
  c.pattern = in.pattern();
  c.width = in.size();
  c.left = in.floats({c.pattern.rows, c.width});
  c.right = in.floats({c.pattern.columns, c.width});
  c.out = in.floats({c.pattern.entries});
}

// What attention and its gradient share. Messages go from the sources to the targets.
template <class Command>
void readAttention(Arguments& in, Command& c, int64_t targets, int64_t sources) {
  c.views = in.size();
  c.width = in.size();
  require(double(targets + sources) * double(c.views) <= INT32_MAX, "Indices must fit in 32 bits.");
  c.slope = in.scalar();
  c.values = in.floats({c.pattern.entries});
  c.messages = in.floats({sources, c.views, c.width});
  c.source = in.floats({sources, c.views});
  c.target = in.floats({targets, c.views});
  c.out = in.floats({targets, c.views, c.width});
  c.tangents = in.floats({targets, c.views, c.width});
  c.logTotals = in.floats({targets, c.views});
}

void read(Arguments& in, Attention& c) {
  c.pattern = in.pattern();
  readAttention(in, c, c.pattern.rows, c.pattern.columns);
}

void read(Arguments& in, AttentionGradient& c) {
  c.pattern = in.pattern();
  const int64_t targets = c.pattern.columns, sources = c.pattern.rows;
  readAttention(in, c, targets, sources);
  c.gradient = in.floats({targets, c.views, c.width});
  c.ofMessages = in.floats({sources, c.views, c.width});
  c.ofSource = in.floats({sources, c.views});
  c.ofTarget = in.floats({targets, c.views});
}

void read(Arguments& in, Gather& c) {
  c.rows = in.size();
  c.sourceRows = in.size();
  c.width = in.size();
  c.terms = wholeNumber(in.number(), 1024);
  c.index = in.indices(c.rows * c.terms);
  c.x = in.floats({c.sourceRows, c.width});
  c.out = in.floats({c.rows, c.width});
}

// Returns the number of the table's rows.
int64_t read(Arguments& in, Positions& p) {
  p.rows = in.size();
  p.columns = in.size();
  const int64_t tableRows = wholeNumber(in.number(), 1 << 24);
  p.cells = in.floats({p.rows, p.columns});
  p.starts = in.indicesBelow(p.columns + 1, tableRows + 1);
  return tableRows;
}

void read(Arguments& in, Interpolate& c) {
  const int64_t tableRows = read(in, c.positions);
  c.width = in.size();
  c.table = in.floats({tableRows, c.width});
  c.out = in.floats({c.positions.rows, c.width});
}

void read(Arguments& in, InterpolateGradient& c) {
  const int64_t tableRows = read(in, c.positions);
  c.width = in.size();
  c.gradient = in.floats({c.positions.rows, c.width});
  c.ofTable = in.floats({tableRows, c.width});
}

void read(Arguments& in, Softmax& c) {
  const int64_t rows = in.size(), width = in.size();
  c = {rows, width, in.floats({rows, width}), in.floats({rows, width})};
}

void read(Arguments& in, SoftmaxGradient& c) {
  const int64_t rows = in.size(), width = in.size();
  c = {rows, width, in.floats({rows, width}), in.floats({rows, width}), in.floats({rows, width})};
}

void read(Arguments& in, CrossEntropy& c) {
  c.rows = in.size();
  c.classes = in.size();
  c.logits = in.floats({c.rows, c.classes});
  c.targets = in.indicesBelow(c.rows, c.classes);
  c.losses = in.floats({c.rows});
  c.slopes = in.floats({c.rows, c.classes});
}

void read(Arguments& in, RidgeSolve& c) {
  c.batch = in.size();
  c.order = in.size();
  c.width = in.size();
  c.gamma = in.number();
  c.grams = in.floats({c.batch, c.order, c.order});
  c.rightSides = in.floats({c.batch, c.order, c.width});
  c.solutions = in.floats({c.batch, c.order, c.width});
  c.logDeterminants = in.floats({c.batch});
}

void read(Arguments& in, Nearest& c) {
  for (int64_t* size : {&c.queries, &c.points, &c.width, &c.k}) *size = in.size();
  require(c.k > 0 && c.k <= INT16_MAX && c.points <= INT32_MAX, "k or the number of points is out of range.");
  c.queryRows = in.floats({c.queries, c.width});
  c.panels = in.floats({(c.points + kPanelPoints - 1) / kPanelPoints, c.width, kPanelPoints});
  c.nearest = in.outputIndices(c.queries * c.k);
  c.distances = in.floats({c.queries, c.k});
}

void read(Arguments& in, Sort& c) {
  for (int64_t* size : {&c.outer, &c.length, &c.inner}) *size = in.size();
  c.x = in.floats({c.outer, c.length, c.inner});
  for (int32_t** indices : {&c.order, &c.places}) *indices = in.outputIndices(c.outer * c.length * c.inner);
}

void read(Arguments& in, Adam& c) {
  c.count = in.size();
  const double step = double(in.counter());
  c.learningRate = in.scalar();
  const double beta1 = in.number(), beta2 = in.number();
  c.beta1 = float(beta1);
  c.beta2 = float(beta2);
  c.meanCorrection = float(1 - std::pow(beta1, step));
  c.squareCorrection = float(1 - std::pow(beta2, step));
  c.epsilon = in.scalar();
  c.decay = in.scalar();
  c.gradient = in.floats({c.count});
  for (float** state : {&c.weights, &c.mean, &c.square}) *state = in.floats({c.count});
}

void read(Arguments& in, Uniform& c) {
  const int64_t count = in.size();
  c = {count, in.key(), in.scalar(), in.floats({count})};
}

void read(Arguments& in, Normal& c) {
  const int64_t count = in.size();
  c = {count, in.key(), in.scalar(), in.floats({count})};
}

void read(Arguments& in, Dropout& c) {
  const int64_t count = in.size();
  c = {count, in.key(), in.scalar(), in.scalar(), in.floats({count}), in.floats({count})};
}

void read(Arguments& in, Permutation& c) {
  const int64_t count = in.size();
  c = {count, in.key(), in.outputIndices(count), in.outputIndices(count)};
}

void read(Arguments& in, PairRows& c) {
  const int64_t count = in.size();
  c = {count, in.indices(count), in.indices(count), in.outputIndices(2 * count), in.outputIndices(2 * count)};
}

void read(Arguments& in, MaskEdges& c) {
  c.pattern = in.squarePattern();
  c.key = in.key();
  c.keepWithin = in.scalar();
  c.keepAcross = in.scalar();
  c.nodeKeys = in.indices(c.pattern.rows);
  c.groups = in.absent() ? nullptr : in.indices(c.pattern.rows);
  c.values = in.floats({c.pattern.entries});
  c.out = in.floats({c.pattern.entries});
}

void read(Arguments& in, Degrees& c) {
  const Pattern pattern = in.squarePattern();
  c = {pattern, in.scalar(), in.floats({pattern.entries}), in.floats({pattern.rows})};
}

void read(Arguments& in, NormaliseEdges& c) {
  c.pattern = in.squarePattern();
  c.normalisation = in.choice(Normalisation::mean);
  c.selfWeight = in.scalar();
  c.values = in.floats({c.pattern.entries});
  c.degrees = in.floats({c.pattern.rows});
  c.out = in.floats({c.pattern.entries});
}

template <class Command>
AnyCommand readWhole(Arguments& arguments) {
  Command command{};
  read(arguments, command);
  require(arguments.finished(), "The command has too many arguments.");
  return command;
}

constexpr AnyCommand (*kReaders[])(Arguments&) = {
#define X(Command) readWhole<Command>,
    FPROMPT_COMMANDS(X)
#undef X
};

}  // namespace

AnyCommand readCommand(int64_t command, std::span<const double> arguments, Operands& operands) {
  require(command < std::ssize(kReaders), "There is no such command.");
  Arguments reader(arguments, operands);
  return kReaders[command](reader);
}

}  // namespace fprompt
