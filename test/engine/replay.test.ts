// A replayed step gives the bits that the eager one does, and a step that cannot be replayed is not.
import { describe, expect, test, vi } from "vitest";
import * as ops from "../../src/autograd/index.ts";
import { adjacencyMatrix, maskEdges, normalise, spmm } from "../../src/sparse/index.ts";
import { CUDA_DEVICES, DEVICES } from "../support/devices.ts";
import { bothWays, neighbourLists, randomPairs } from "../support/graphs.ts";
import { range } from "../support/matrices.ts";

const { add, indices, matmul, mean, multiply, Random, replayable, scope, tensor, Variable } = ops;
const CALLS = 6;
const bitsOf = (x) => Buffer.from(x.toArray().buffer).toString("base64");

/** Rows, and the two widths. On the CPU they reach several tiles, a short last one, and each kind of product. */
const SIZES = CUDA_DEVICES
  ? [[300, 5, 4]]
  : [
      [40, 3, 5],
      [1153, 70, 8],
      [2600, 13, 24],
      [4100, 16, 1],
      [700, 130, 96],
      [2100, 140, 10],
    ];

/** A step with every kind of command that a sweep can hold, and some that it cannot. */
function network([rows, inputs, width]) {
  const random = new Random(1);
  const graph = adjacencyMatrix(neighbourLists(rows, bothWays(randomPairs(rows, 3 * rows, 1))));
  const nodeKeys = indices(range(rows));
  const shapes = [[inputs, width], [width], [2 * width, 3], [3 * inputs, width]];
  const weights = shapes.map((shape) => new Variable(random.normal(shape, 0.3)));
  const [first, bias, last, table] = weights;
  const average = new Variable(first);
  const starts = indices(range(inputs + 1).map((column) => 3 * column));
  const adam = new ops.Adam(weights, { learningRate: 0.01, weightDecay: 0.01 });
  const step = (x, labels) => {
    const value = adam.minimise(() => {
      const masked = normalise(maskEdges(graph, { key: random.nextKey(), nodeKeys, keep: 0.7 }), "symmetric");
      const own = add(matmul(x, first, { bias, slope: 0.1 }), ops.interpolate(table, ops.abs(x), starts));
      const mixed = spmm(masked, ops.gather(random.dropout(own, 0.3), random.sample(rows)));
      const hidden = ops.concatenate([ops.softmax(own), add(mixed, random.uniform(mixed.shape, 0.1))], 1);
      const logits = matmul(ops.subtract(ops.unitLength(hidden), mean(hidden, 0)), last);
      return add(mean(ops.crossEntropy(logits, labels)), mean(ops.slice(ops.sort(logits), 0, 2, 20)));
    });
    average.assign(ops.blend(average, first, 0.1));
    return value;
  };
  const batch = (call) => [
    random.uniform([rows, inputs], 2),
    indices(range(rows).map((row) => (row * call) % 3)),
  ];
  return { step, batch, state: [...weights, average] };
}

describe.each(DEVICES)("on $name", ({ options }) => {
  const device = ops.openDevice(options);

  /** What the calls give, and how often the step's own code ran. */
  function outcome(make, wrap, on = device) {
    const result = scope(() => {
      const { step, batch = () => [], state = [] } = make();
      const spy = vi.fn(step);
      const run = wrap(spy);
      const values = range(CALLS).map((call) => scope(() => bitsOf(run(...batch(call)))));
      return { bits: [...values, ...state.map(bitsOf)], ran: spy.mock.calls.length };
    }, on);
    expect(on.memory().liveBytes).toBe(0);
    return result;
  }

  function expectSame(make, ran, on = device) {
    const { bits } = outcome(make, (step) => step);
    expect(outcome(make, replayable, on)).toEqual({ bits, ran });
  }

  test.each(SIZES)("%i rows at widths %i and %i give the same bits", (...size) => {
    for (const threads of CUDA_DEVICES ? [undefined] : [1, 3]) {
      expectSame(() => network(size), 2, ops.openDevice({ ...options, threads }));
    }
  });

  test("a stream that is made inside the step starts afresh, and one from outside goes on", () => {
    const make = () => {
      const outer = new Random(1);
      const step = () => add(new Random(2).normal([4]), outer.normal([4]));
      // Draws between the calls move the stream too.
      const batch = (call) => {
        if (call % 2) outer.nextKey();
        return [];
      };
      return { step, batch };
    };
    expectSame(make, 2);
  });

  test("a tensor that is both an input and a constant stays a constant", () => {
    expectSame(() => {
      const constant = tensor([1, 2]);
      return { step: (x) => add(x, constant), batch: (call) => [call < 3 ? constant : tensor([call, 0])] };
    }, 2);
  });

  test("other shapes and other plain arguments get recordings of their own", () => {
    const step = (x, factor) => multiply(x, factor);
    expectSame(() => ({ step, batch: (call) => [ops.full([1 + (call % 2)], call), 2] }), 4);
    expectSame(() => ({ step, batch: (call) => [tensor([1]), call] }), CALLS);
  });

  test.each([
    ["reads a tensor", (random) => ops.full([], random.uniform([]).item())],
    ["uploads", (random) => tensor([random.fork("host").nextKey() % 7])],
    ["uses a key on the host", (random) => ops.full([], random.nextKey() % 7)],
    [
      "draws from two streams that cannot be told apart",
      (random, twin) => {
        const x = ops.full([8], 1);
        const loss = () => mean(multiply(random.dropout(x, 0.5), twin.dropout(x, 0.5)));
        return ops.differentiate([x], loss).gradients[0];
      },
    ],
  ])("a step that %s runs eagerly", (_, step) => {
    expectSame(() => {
      const streams = [new Random(1), new Random(1)];
      return { step: () => step(...streams) };
    }, CALLS);
  });

  test.each([
    ["is dropped", ({ cache }) => cache.forget(), 4],
    ["starts to be trained", ({ weight, adam }) => adam.minimise(() => mean(weight)), 3],
  ])("a step is recorded again when what it has cached %s", (_, change, ran) => {
    expectSame(() => {
      const [cache, weight] = [new ops.Scope(), new Variable(tensor([1, 2]))];
      const adam = new ops.Adam([weight], { learningRate: 0.5 });
      const batch = (call) => {
        if (call === 3) change({ cache, weight, adam });
        return [];
      };
      return { step: () => ops.negate(cache.memo([], () => ops.square(weight))), batch };
    }, ran);
  });

  test("a replay checks its inputs' indices", () => {
    scope(() => {
      const logits = tensor([0, 1], [1, 2]);
      const loss = replayable((labels) => ops.crossEntropy(logits, labels));
      for (const label of [0, 1, 0]) loss(indices([label]));
      expect(() => loss(indices([2]))).toThrow("An index is out of range.");
    }, device);
  });
});
