// FairGLite's fairness term: the confidence-weighted MMD² between the groups' embeddings.
import {
  add,
  concatenate,
  divide,
  exp,
  full,
  gather,
  greater,
  matmul,
  mean,
  multiply,
  type Random,
  reshape,
  Selection,
  scope,
  squaredNorm,
  subtract,
  sum,
  type Tensor,
  tensor,
  withoutGradient,
  zeros,
} from "../../autograd/index.ts";
import type { Task } from "../../training/index.ts";

/** The kernel is quadratic in the nodes, so each step samples this many, evenly from the groups. */
const SAMPLED_NODES = 384;
const LEAST_PER_GROUP = 8;
/** The median is that of these many nodes' distances to all the others. */
const MEDIAN_ROWS = 32;
const BISECTIONS = 10;
const LEAST_SPREAD = 1e-12;

export interface Confidence {
  /** An estimated group less likely than this is not used. */
  readonly tau: number;
  /** Without it, every estimate counts as if it were known. */
  readonly confidence: boolean;
}

/** Each group's nodes, with their weights wᵢ: 1 where known, and else the largest probability if it reaches τ. */
export function confidentMembers({ graph, membership, groupCount }: Task, { tau, confidence }: Confidence) {
  const groups = membership();
  const members = Array.from({ length: groupCount }, () => ({
    nodes: [] as number[],
    weights: [] as number[],
  }));
  for (let node = 0; node < graph.nodeCount; node++) {
    const largest = groups.confidence(node);
    if (largest === 0 || (confidence && largest < tau)) continue;
    const { nodes, weights } = members[groups.of(node).indexOf(largest)];
    nodes.push(node);
    weights.push(confidence ? largest : 1);
  }
  return members;
}

/** Of values that are not negative and whose mean is 1, which puts it below 2. Bisection needs no trip to the host. */
function median(values: Tensor): Tensor {
  const half = full([], 0.5);
  let guess = full([], 1);
  for (let round = 0, step = 1; round < BISECTIONS; round++, step /= 2) {
    const isHigher = greater(mean(greater(values, guess)), half);
    guess = add(guess, multiply(subtract(isHigher, half), step));
  }
  return guess;
}

/** exp(−d²/2σ²) for every two points, with σ their median distance. */
function rbfKernel(points: Tensor, random: Random): Tensor {
  const centred = subtract(points, mean(points, 0));
  // The scale is divided out on the tape: otherwise the gradient would lead to shrinking every embedding.
  const spread = add(mean(squaredNorm(centred)), LEAST_SPREAD);
  const halfNorms = multiply(squaredNorm(centred), 0.5);
  const products = matmul(centred, centred, { transposeB: true });
  const halfSquares = subtract(add(halfNorms, reshape(halfNorms, [points.rows])), products);
  const typical = withoutGradient(() =>
    scope(() => median(divide(gather(halfSquares, random.sample(points.rows, MEDIAN_ROWS)), spread))),
  );
  return exp(multiply(halfSquares, divide(full([], -0.5), multiply(spread, typical))));
}

/** The mean over pairs of groups of MMD². A group's `weights` are a column that sums to 1. */
export function meanSquaredMmd(
  groups: readonly { points: Tensor; weights: Tensor }[],
  random: Random,
): Tensor {
  const count = groups.length;
  const kernel = rbfKernel(
    concatenate(
      groups.map(({ points }) => points),
      0,
    ),
    random,
  );
  const columnOf = (group: number) =>
    concatenate(
      groups.map(({ weights }, each) => (each === group ? weights : zeros(weights.shape))),
      0,
    );
  const columns = concatenate(
    groups.map((_, group) => columnOf(group)),
    1,
  );
  // The mean distance between pairs is a multiple of the distances to their centre.
  const departures = subtract(columns, mean(columns, 1));
  return multiply(sum(multiply(departures, matmul(kernel, departures))), 2 / (count - 1));
}

/** From every node's embedding to the fairness term, on a new sample at each call. */
export function fairnessLoss(task: Task, options: Confidence): (embedding: Tensor) => Tensor {
  if (task.groupCount < 2) return () => full([], 0);
  const random = task.random.fork("fairness");
  const perGroup = Math.max(LEAST_PER_GROUP, Math.floor(SAMPLED_NODES / task.groupCount));
  const groups = confidentMembers(task, options).map(({ nodes, weights }) => ({
    rows: Selection.of(nodes, task.graph.nodeCount),
    weights: tensor(weights, [weights.length, 1]),
  }));
  return (embedding) => {
    const samples = groups.map(({ rows, weights }) => {
      const sample = random.sample(rows.count, perGroup);
      const sampled = gather(weights, sample);
      return { points: gather(gather(embedding, rows), sample), weights: divide(sampled, sum(sampled)) };
    });
    return meanSquaredMmd(samples, random);
  };
}
