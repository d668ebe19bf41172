// What the graph and the features say of a node's group, given some nodes whose group is known.
import {
  add,
  gather,
  log,
  multiply,
  negate,
  type Selection,
  scope,
  softmax,
  stack,
  type Tensor,
  tensor,
} from "../autograd/index.ts";
import type { Signal } from "../nn/index.ts";
import { normalise, type SparseMatrix, spmm } from "../sparse/index.ts";
import { fitGaussians, gaussianDistances, groupMeans, mostTellingColumns, pickColumns } from "./gaussians.ts";

export interface LinkedFeatures {
  readonly features: Signal;
  readonly adjacency: SparseMatrix;
  readonly nodeCount: number;
}

/** Propagation, a node's own features, and its neighbourhood's. */
export const SOURCE_COUNT = 3;

const PROPAGATION_STEPS = 15;
const RESTART = 0.1;
/** Of the mean mass. A node that the known ones barely reach gets no evidence from them. */
const LEAST_MASS = 0.01;

const GAMMA = 3;
/** Few known nodes cannot fix a wider covariance. */
const MOST_COLUMNS = 32;
const LEAST_PROBABILITY = 1e-30;

/** The log of each group's personalised PageRank. Every group starts with the same mass, however rare it is. */
function propagated({ adjacency, nodeCount }: LinkedFeatures, members: readonly Selection[]): Tensor {
  const groupCount = members.length;
  const seeds = new Float32Array(nodeCount * groupCount);
  members.forEach(({ rows = [], count }, group) => {
    for (const node of rows) seeds[node * groupCount + group] = (RESTART * nodeCount) / count;
  });
  const restart = tensor(seeds, [nodeCount, groupCount]);
  const walk = normalise(adjacency, "symmetric");
  const massAfter = (steps: number): Tensor =>
    steps === 0
      ? restart
      : scope(() => add(multiply(spmm(walk, massAfter(steps - 1)), 1 - RESTART), restart));
  return log(add(massAfter(PROPAGATION_STEPS), LEAST_MASS));
}

/** −log(1 − log p) under a Gaussian per group. Real tails are heavier than a Gaussian's, hence the second log. */
function resemblance(x: Tensor, members: readonly Selection[], rows: Selection): Tensor {
  const gaussians = fitGaussians(members, (own) => gather(x, own), GAMMA);
  const probabilities = softmax(multiply(gaussianDistances(gather(x, rows), gaussians, GAMMA), -0.5));
  return negate(log(add(negate(log(add(probabilities, LEAST_PROBABILITY))), 1)));
}

/** [rows, groups, sources]: the higher, the likelier the group. The `rows` must not be among the `members`. */
export function groupEvidence(graph: LinkedFeatures, members: readonly Selection[], rows: Selection): Tensor {
  const { features, adjacency } = graph;
  const own =
    features.width > MOST_COLUMNS
      ? pickColumns(features, mostTellingColumns(groupMeans(features, members), MOST_COLUMNS))
      : features.dense();
  const average = normalise(adjacency, "mean");
  const around = spmm(average, spmm(average, own));
  return stack(
    [
      scope(() => gather(propagated(graph, members), rows)),
      scope(() => resemblance(own, members, rows)),
      scope(() => resemblance(around, members, rows)),
    ],
    2,
  );
}
