// No export of the engine drops a gradient in silence: each gives the true one, throws, or is listed with a reason.
import { describe, expect, test } from "vitest";
import * as autograd from "../../src/autograd/public.ts";
import * as nn from "../../src/nn/index.ts";
import * as sparse from "../../src/sparse/index.ts";
import { expectClose } from "../support/close.ts";
import { bothWays, neighbourLists } from "../support/graphs.ts";
import { randomValues, range } from "../support/matrices.ts";

const ops = { ...autograd };
const { add, differentiate, multiply, negate, record, scope, sum, tensor, Variable } = ops;
const device = ops.openDevice({ threads: 1, guarded: true });

/** Every probe is a function of one tensor of this shape, which also fills the 16 entries of a ring of 4. */
const SHAPE = [4, 4];
const START = randomValues(16, 3, 0.3, 1.3);
const random = () => new ops.Random(1);
const other = (shape = SHAPE) => new ops.Random(2).uniform(shape);
const row = (x) => ops.reshape(ops.slice(x, 0, 0, 1), [4]);
const column = (x) => ops.slice(x, 1, 0, 1);
const cube = (x) => ops.reshape(x, [1, 4, 4]);
const rows = () => ops.Selection.of([2, 0], 4);
const shuffle = () => ops.Selection.of([2, 0, 3, 1], 4);
const everyPair = range(4).flatMap((i) => range(i).map((j) => [i, j]));
const graph = () => sparse.adjacencyMatrix(neighbourLists(4, bothWays(everyPair)));
const weighted = (x) => new sparse.SparseMatrix(graph().pattern, x);
const parameters = () => nn.Parameters.fresh(random());
const dense = (x) => new nn.DenseSignal(x);
const constant = (x) => new nn.ConstantSignal(() => dense(x));
const eitherSide = (op) => [(x) => op(x, other()), (x) => op(other(), x)];
const named = (names, probeOf) => Object.fromEntries(names.split(" ").map((name) => [name, probeOf(name)]));

const SIGNALS = {
  Signal: [dense],
  DenseSignal: [dense],
  ConstantSignal: [constant],
  ColumnMasked: eitherSide((x, mask) => new nn.ColumnMasked(constant(x), row(mask))),
  Views: [(x) => new nn.Views(constant(other()), constant(x))],
  WithShuffled: [(x) => new nn.WithShuffled(constant(x), shuffle())],
  Prompted: [
    (x) => new nn.Prompted(constant(x), other(), other()),
    ...eitherSide((mixture, tokens) => new nn.Prompted(constant(other()), mixture, tokens)),
  ],
};

const SIGNAL_METHODS = {
  dense: (signal) => signal.dense(),
  project: (signal, weight) => signal.project(weight, { slope: 0.5 }),
  aggregate: (signal) => signal.aggregate(graph()),
  propagate: (signal, weight) => signal.propagate(graph(), weight, { slope: 0.5 }),
  dropout: (signal) => signal.dropout(random(), 0.5).dense(),
  at: (signal) => signal.at(rows()).dense(),
  select: (signal, weight) => signal.at(rows()).project(weight),
};

const signalProbes = Object.entries(SIGNALS).flatMap(([kind, makers]) =>
  Object.entries(SIGNAL_METHODS).map(([name, call]) => [
    `${kind}.${name}`,
    makers.flatMap((make) => [
      (x) => call(make(x), new Variable(other(), { frozen: true })),
      (x) => call(make(other()), x),
    ]),
  ]),
);

function assigned(x) {
  const variable = new Variable(other());
  variable.assign(ops.square(x));
  return multiply(variable, x);
}

const TRUE_GRADIENT = {
  ...named(
    "abs elu exp log mean negate relu sigmoid softmax sort sqrt square squaredNorm sum tanh unitLength",
    (name) => ops[name],
  ),
  ...named("add binaryCrossEntropy clamp greater matmul maximum minimum multiply subtract", (name) =>
    eitherSide(ops[name]),
  ),
  ...named("concatenate stack", (name) => eitherSide((a, b) => ops[name]([a, b], 1))),
  interpolate: (x) => ops.interpolate(x, tensor([0.5, 1, 1, 0], [2, 2]), ops.indices([0, 2, 4])),
  blend: eitherSide((a, b) => ops.blend(a, b, 0.3)),
  ...named("besideShuffled gather scatter", (name) => (x) => ops[name](x, shuffle())),
  divide: eitherSide((a, b) => ops.divide(a, ops.exp(b))),
  addLeaky: eitherSide((a, b) => ops.addLeaky(a, b, 0.5)),
  applyEpilogue: eitherSide((a, b) => ops.applyEpilogue(a, { bias: row(b), slope: 0.5 })),
  crossEntropy: (x) => ops.crossEntropy(x, ops.indices([0, 3, 1, 1])),
  leakyRelu: (x) => ops.leakyRelu(negate(x), 0.5),
  moments: (x) => add(ops.moments(x).mean, ops.moments(x).variance),
  reshape: cube,
  slice: column,
  unstack: (x) => ops.unstack(x, 1)[2],
  weightedSum: (x) => ops.weightedSum(x, [2, () => ops.exp(x)]),
  record: (x) => record(ops.square(x), [x, (gradient) => multiply(gradient, add(x, x))]),
  recordJointly: eitherSide((a, b) =>
    ops.recordJointly(multiply(a, b), [a, b], (gradient) => [multiply(gradient, b), multiply(gradient, a)]),
  ),
  replayable: (x) => ops.replayable(ops.square)(x),
  scope: (x) => scope(() => ops.log(ops.square(x))),
  "Scope.run": (x) => new ops.Scope().run(() => ops.log(ops.square(x))),
  "Scope.keep": (x) => new ops.Scope().keep(() => ops.log(ops.square(x))),
  "Scope.memo": (x) => new ops.Scope().memo([], () => ops.log(ops.square(x))),
  "Random.dropout": (x) => random().dropout(x, 0.5),
  "Variable.assign": assigned,
  SparseMatrix: (x) => weighted(x).values,
  "SparseMatrix.values": (x) => weighted(x).values,
  "SparseMatrix.valuesForNow": (x) => weighted(x).valuesForNow(),
  "SparseMatrix.narrowedTo": (x) => sparse.spmm(weighted(x).narrowedTo(shuffle()), other()),
  spmm: [
    ...eitherSide((values, x) => sparse.spmm(weighted(values), x, { slope: 0.5 })),
    (x) => sparse.spmm(weighted(x), other([4, 2, 3])),
    (x) => sparse.spmm(graph(), other(), { bias: row(x) }),
  ],
  edgeDot: eitherSide((left, right) => sparse.edgeDot(graph().pattern, left, right)),
  attend: [
    (x) => sparse.attend(graph(), x, { source: column(other()), target: column(other()) }),
    ...eitherSide((a, b) => sparse.attend(graph(), other(), { source: column(a), target: column(b) })),
  ],
  ...Object.fromEntries(signalProbes),
  featureSignal: [4, 40].map((width) => (x) => {
    const features = nn.featureSignal(new Float32Array(4 * width).fill(1).fill(2, 0, 3), width);
    return features.dropout(random(), 0.5).project(ops.matmul(other([width, 4]), x));
  }),
  sparseFeatureSignal: (x) => {
    const csr = { columnCount: 4, rowStart: Int32Array.of(0, 1, 3), columns: Int32Array.of(2, 0, 3) };
    return nn.sparseFeatureSignal(csr, Float32Array.of(1, 2, 3), Float32Array.of(1, 0, 1, 0)).project(x);
  },
  ...named("GatLayer.forward GcnLayer.forward GinLayer.forward SageLayer.forward", (name) => (x) => {
    const Layer = nn.BACKBONES[name.split("Layer")[0].toLowerCase()];
    return new Layer(parameters(), 4, 3).forward(constant(x), graph(), { rows: rows() });
  }),
  "Backbone.forward": (x) =>
    new nn.Backbone(parameters(), 4, { backbone: "gcn", width: 3, depth: 2 }).forward(dense(x), graph()),
  "BatchNorm.forward": [false, true].map(
    (training) => (x) => new nn.BatchNorm(parameters(), 4).forward(x, { training }),
  ),
  "Linear.forward": (x) => new nn.Linear(parameters(), 4, 3).forward(x),
  "Mlp.forward": (x) => new nn.Mlp(parameters(), [4, 3, 2], 0.5).forward(x),
};

const THROWS = {
  lookUp: (x) => ops.lookUp(x, ops.indices([1, 1])),
  ridgeSolve: ["solutions", "logDeterminants"].flatMap((part) =>
    eitherSide((a, b) => ops.ridgeSolve(cube(ops.matmul(a, a, { transposeA: true })), cube(b), 1)[part]),
  ),
  nearest: (x) => ops.nearest(x, ops.pointPanels(Float32Array.from(START), 4, range(4)), 4, 2).distances,
  differentiate: (x) => differentiate([x], () => sum(ops.square(x))).gradients[0],
  "Adam.minimise": (x) => {
    const weight = new Variable(other());
    return new ops.Adam([weight], { learningRate: 0.1 }).minimise(() => sum(multiply(weight, x)));
  },
  "SparseMatrix.transposed": (x) => weighted(x).transposed().values,
  "SparseMatrix.transposedInBands": (x) => weighted(x).transposedInBands(2).values,
  "SparseMatrix.selectRows": (x) => weighted(x).selectRows(rows()).values,
  "SparseMatrix.copyRows": (x) => weighted(x).copyRows(Int32Array.of(2, 0)).values,
  "Signal.copyRows": (x) => dense(x).copyRows(Int32Array.of(2, 0)).dense(),
  "ConstantSignal.copyRows": (x) => constant(x).copyRows(Int32Array.of(2, 0)).dense(),
  "SparseMatrix.pruned": (x) => weighted(x).pruned().values,
  normalise: (x) => sparse.normalise(weighted(x), "mean").values,
  maskEdges: (x) =>
    sparse.maskEdges(weighted(x), { key: 1, nodeKeys: ops.indices(range(4)), keep: 1 }).values,
  attend: (x) => sparse.attend(weighted(x), other(), { source: column(other()), target: column(other()) }),
  "Backbone.forward": Object.keys(nn.BACKBONES).map((backbone) => (x) => {
    const layers = new nn.Backbone(parameters(), 4, { backbone, width: 3, depth: 2 });
    return layers.forward(constant(other()), weighted(x), rows());
  }),
};

/** Their job is to make a constant, or a new variable. */
const CUTS = "detach withoutGradient Tensor Tensor.detach Tensor.toArray Tensor.item Variable";

const TESTED_BELOW = "SpectralNorm SpectralNorm.apply";

/** They take no tensor, or compute no values from one. */
const NOT_OPS = `
  currentDevice full identity indices instructionSets isFrozen openDevice pointPanels startProfile tensor zeros
  Adam Indices Indices.toArray Selection Selection.of Selection.toArray Tensor.empty Tensor.rows Tensor.width
  Random Random.bernoulli Random.fork Random.nextKey Random.normal Random.sample Random.uniform
  Resource Resource.dispose Resource.disposed Resource.isLocal Resource.moveTo Resource.release Resource.retain
  Scope Scope.forget Scope.free adjacencyMatrix degreesOf
  Pattern Pattern.narrowedTo Pattern.selectRows Pattern.toCsr Pattern.transposed
  SparseMatrix.columnCount SparseMatrix.free SparseMatrix.from SparseMatrix.rowCount
  Backbone BatchNorm GatLayer GcnLayer GinLayer Linear Mlp SageLayer SpectralNorm.trained glorot uniform zero
  ColumnMasked.caches ConstantSignal.caches Signal.caches WithShuffled.caches
  Parameters Parameters.at Parameters.changeable Parameters.export Parameters.fresh Parameters.restored
  Parameters.statistic Parameters.trainable Parameters.weight`;

/** Private, and reached through the probes of their signals. */
const HELPERS = "ColumnMasked.foldInto Views.sideBySide";

test("every exported function and method is classified", () => {
  const classified = new Set([
    ...[TRUE_GRADIENT, THROWS, SIGNALS].flatMap(Object.keys),
    ...[CUTS, TESTED_BELOW, NOT_OPS, HELPERS].join(" ").split(/\s+/),
  ]);
  const exported = [ops, sparse, nn].flatMap(Object.entries).flatMap(([name, value]) => {
    if (typeof value !== "function") return [];
    const statics = Object.getOwnPropertyNames(value).filter((key) => typeof value[key] === "function");
    const methods = Object.getOwnPropertyNames(value.prototype ?? {}).filter((key) => key !== "constructor");
    return [name, ...[...statics, ...methods].map((key) => `${name}.${key}`)];
  });
  expect(exported.filter((name) => !classified.has(name))).toEqual([]);
});

const probesOf = (table) =>
  Object.entries(table).flatMap(([name, probes]) => [probes].flat().map((probe, i) => [name, i, probe]));

function lossOf(output) {
  return sum(multiply(output, new ops.Random(5).uniform(output.shape)));
}

const gradientOf = (x, compute) => [...differentiate([x], () => sum(compute())).gradients[0].toArray()];

/** A test on the device, which must leave nothing behind. */
const withoutLeaks =
  (check) =>
  (...args) => {
    scope(() => void check(...args), device);
    expect(device.memory().liveBytes).toBe(0);
  };

test.each(probesOf(TRUE_GRADIENT))(
  "%s gives the true gradient (%i)",
  withoutLeaks((_name, _i, probe) => {
    const step = 2e-3;
    const lossAt = (i, by) => lossOf(probe(tensor(START.with(i, START[i] + by), SHAPE))).item();
    const slopes = range(16).map((i) => (lossAt(i, step) - lossAt(i, -step)) / (2 * step));
    const x = tensor(START, SHAPE);
    // The scope frees the copy unless a rule says that it reads it.
    const gradient = gradientOf(x, () => lossOf(scope(() => probe(multiply(x, 1)))));
    expectClose(gradient, slopes, 5e-3);
  }),
);

test.each(probesOf(THROWS))(
  "%s throws where it has no gradient (%i)",
  withoutLeaks((_name, _i, probe) => {
    const x = tensor(START, SHAPE);
    expect(() => gradientOf(x, () => probe(x))).toThrow(/has no gradient/);
    expect(gradientOf(x, () => add(x, sum(probe(x).detach())))).toEqual(START.map(() => 1));
  }),
);

describe("a custom op", () => {
  test.each([
    ["other ops", (x) => multiply(x, 1)],
    ["nothing", (x) => x],
    ["a detached input", (x) => x.detach()],
    ["an op with no gradient", (x) => ops.lookUp(x, ops.indices([0]))],
  ])(
    "has the gradient of its rule alone, when its output comes from %s",
    withoutLeaks((_, forward) => {
      const x = tensor([3]);
      const reversed = () => record(forward(x), [x, (gradient) => negate(gradient)]);
      expect(gradientOf(x, reversed)).toEqual([-1]);
      expect(gradientOf(x, () => add(reversed(), multiply(x, 5)))).toEqual([4]);
    }),
  );

  test(
    "must have a rule for all that it depends on",
    withoutLeaks(() => {
      const [x, weight] = [tensor([3]), tensor([2])];
      const loss = () => record(multiply(x, weight), [x, (gradient) => multiply(gradient, weight)]);
      expect(() => differentiate([x, weight], loss)).toThrow(/has no rule/);
    }),
  );
});

describe("a cache hides no variable", () => {
  const frozen = () => new Variable(other(), { frozen: true });
  /** Each makes its objects once, and returns what a step computes from them. */
  const CACHED = {
    "a memo in a memo": (x) => {
      const cache = new ops.Scope();
      cache.memo(["inner"], () => ops.square(x));
      return () => cache.memo(["outer"], () => ops.exp(cache.memo(["inner"], () => ops.square(x))));
    },
    "a constant signal": (x) => {
      const [signal, adjacency, picked, weight] = [constant(x), graph(), rows(), frozen()];
      return () => add(sum(signal.propagate(adjacency, weight)), signal.at(picked).project(weight));
    },
    "a matrix's values and transpose": (x) => {
      const matrix = weighted(x);
      return () => sparse.spmm(matrix, x);
    },
    "an aggregate over learned edges": (x) => {
      const [signal, matrix] = [constant(other()), weighted(x)];
      return () => signal.aggregate(matrix);
    },
  };

  test.each(Object.keys(CACHED))(
    "in %s",
    withoutLeaks((name) => {
      const x = new Variable(tensor(START, SHAPE));
      const compute = CACHED[name](x);
      compute();
      for (const _ of range(3)) {
        const copy = tensor(x.toArray(), SHAPE);
        const expected = gradientOf(copy, () => CACHED[name](copy)());
        expect(expected.some((slope) => slope !== 0)).toBe(true);
        expect(gradientOf(x, compute)).toEqual(expected);
        x.assign(ops.sqrt(x));
      }
    }),
  );

  test(
    "and still caches what is constant, or trained inside it",
    withoutLeaks(() => {
      const [cache, fixed] = [new ops.Scope(), other()];
      const fit = () => {
        const x = other();
        return differentiate([x], () => sum(multiply(x, fixed))).value;
      };
      expect(cache.memo([], fit)).toBe(cache.memo([], fit));
    }),
  );
});

test(
  "a variable cannot change while a gradient needs its old value",
  withoutLeaks(() => {
    const [x, factor] = [tensor([3]), new Variable(tensor([2]))];
    const loss = () => {
      const product = multiply(x, factor);
      factor.assign(tensor([7]));
      return product;
    };
    expect(() => gradientOf(x, loss)).toThrow(/old value/);
  }),
);

test(
  "spectral normalisation passes the gradient to the raw matrix",
  withoutLeaks(() => {
    // Of rank 1, so that one step of power iteration is exact: σ = 2, and the sum of W/σ has these slopes.
    const matrix = new Variable(tensor([2, 0, 0, 0], [2, 2]));
    const spectral = new nn.SpectralNorm([matrix], random());
    const gradient = gradientOf(spectral.trained([matrix])[0], () => {
      spectral.apply();
      return matrix;
    });
    expectClose(gradient, [0, 0.5, 0.5, 0.5]);
  }),
);

test(
  "GIN's ε refuses to be trained",
  withoutLeaks(() => {
    const own = parameters();
    const layer = new nn.GinLayer(own, 4, 3);
    const loss = () => sum(layer.forward(dense(other()), graph()));
    expect(() => differentiate(own.changeable(), loss)).toThrow(/has no gradient/);
  }),
);
