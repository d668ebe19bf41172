// Runs the engine's main ops on a device and on the CPU, and compares what they give.
import * as ops from "../../autograd/index.ts";
import { type Device, openDevice, Random, scope, type Tensor } from "../../autograd/index.ts";
import {
  adjacencyMatrix,
  attend,
  maskEdges,
  normalise,
  type SparseMatrix,
  spmm,
} from "../../sparse/index.ts";

/** Enough that sums take several passes, and that products over all nodes are cut into pieces. */
const NODES = 3000;

/** Relative to the largest value. Float32 sums in another order differ by far less. */
const ROUNDING = 1e-4;

/** Directed. Node 0 hears from every other node, and the rest from up to 40. */
function hubGraph(): SparseMatrix {
  const lists = Array.from({ length: NODES }, (_, node) =>
    node === 0
      ? Array.from({ length: NODES }, (_, other) => other)
      : Array.from({ length: node % 41 }, (_, step) => (node * 7 + step * 71) % NODES).sort((a, b) => a - b),
  );
  const rowStart = new Int32Array(NODES + 1);
  for (const [node, list] of lists.entries()) rowStart[node + 1] = rowStart[node] + list.length;
  return adjacencyMatrix({ rowStart, neighbours: Int32Array.from(lists.flat()) }, { directed: true });
}

const countingUp = (period: number) => ops.indices(Int32Array.from({ length: NODES }, (_, i) => i % period));

function withGradients(inputs: Tensor[], compute: (...inputs: Tensor[]) => Tensor): Tensor[] {
  const { value, gradients } = ops.differentiate(inputs, () => ops.mean(ops.square(compute(...inputs))));
  return [value, ...gradients];
}

interface Check {
  name: string;
  tolerance?: number;
  compute(draw: (...shape: number[]) => Tensor): Tensor[];
}

const CHECKS: Check[] = [
  {
    name: "weights, shuffles and masks",
    tolerance: 0,
    compute: (draw) => [
      ops.gather(draw(NODES, 4), new Random(1).sample(NODES)),
      maskEdges(hubGraph(), { key: 1, nodeKeys: countingUp(NODES), keep: 0.5 }).values,
    ],
  },
  ...[2, 24].map(
    (width): Check => ({
      name: `sparse product at width ${width}`,
      compute: (draw) =>
        withGradients([draw(NODES, width), draw(width)], (x, bias) =>
          spmm(normalise(hubGraph(), "symmetric"), x, { bias }),
        ),
    }),
  ),
  {
    name: "attention",
    compute: (draw) =>
      withGradients([draw(NODES, 4), draw(NODES, 1), draw(NODES, 1)], (messages, source, target) =>
        attend(hubGraph(), messages, { source, target }),
      ),
  },
  {
    name: "dense product and loss",
    compute: (draw) =>
      withGradients([draw(NODES, 70), draw(70, 3), draw(3)], (x, weights, bias) =>
        ops.crossEntropy(ops.matmul(x, weights, { bias }), countingUp(3)),
      ),
  },
  {
    name: "ridge solve",
    compute(draw) {
      const grams = [draw(NODES, 40), draw(NODES, 40)].map((x) => ops.matmul(x, x, { transposeA: true }));
      return Object.values(ops.ridgeSolve(ops.stack(grams, 0), draw(2, 40, 5), 0.1));
    },
  },
];

function resultsOn(device: Device, check: Check): Float32Array[] {
  const random = new Random(check.name);
  return scope(() => check.compute((...shape) => random.uniform(shape)).map((x) => x.toArray()), device);
}

/** The largest relative difference in any tensor; NaN if a value is. */
function differenceOf(actual: Float32Array[], expected: Float32Array[]): number {
  const inEach = expected.map((values, which) => {
    const scale = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    return values.reduce((most, value, i) => Math.max(most, Math.abs(actual[which][i] - value)), 0) / scale;
  });
  return Math.max(...inEach);
}

export interface CheckResult {
  name: string;
  passed: boolean;
  /** From the CPU's results, relative to their size. */
  difference: number;
  /** Whether a second run gave the same values. A device that promises so fails if it did not. */
  repeats: boolean;
}

export function compareWithCpu(device: Device): CheckResult[] {
  const mayVary = device.describe().deterministic === "no";
  return CHECKS.map((check) => {
    const { name, tolerance = ROUNDING } = check;
    const results = resultsOn(device, check);
    const difference = differenceOf(results, resultsOn(openDevice(), check));
    const repeats = differenceOf(resultsOn(device, check), results) === 0;
    return { name, passed: difference <= tolerance && (repeats || mayVary), difference, repeats };
  });
}
