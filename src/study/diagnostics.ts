// Figures about a method's inner workings, measured against the true groups.

import { pickRows } from "../arrays.ts";
import type { Tensor } from "../autograd/index.ts";
import { type Discrepancy, discrepancyOf, spectralNorm } from "../fprompt/index.ts";
import { type GroupEstimate, heldOutBalancedAccuracy } from "../groups/index.ts";
import {
  type Disparity,
  disparityOf,
  edgeHomophily,
  evaluate,
  type Member,
  MIN_GROUP_SIZE,
} from "../metrics/index.ts";
import type { SparseMatrix } from "../sparse/index.ts";
import type { DeviceGraph, Inspection, Task } from "../training/index.ts";

/** "After" is with the fixed prompts and the mask, as in the paper's Figure 2. */
type BeforeAndAfter = Partial<Record<`${keyof Discrepancy}${"Before" | "After"}Prompting`, number | null>>;

export interface Diagnostics extends BeforeAndAfter, Partial<Disparity> {
  /** Eq. 18 on the test nodes: the largest difference between two groups' mean scores. */
  readonly generalisedParityGap: number | null;
  /** The share of links that lie within a group. */
  readonly homophily: number | null;
  readonly homophilyAfterMask?: number | null;
  readonly shareOfLinksKept?: number | null;
  /** On the test nodes, of the estimate that the mask uses. */
  readonly maskEstimateBalancedAccuracy?: number | null;
  /** Of the estimate of hidden groups: by cross-validation on the known nodes, and on the test nodes. */
  readonly groupEstimateBalancedAccuracy?: number;
  readonly groupEstimateTestBalancedAccuracy?: number | null;
  /** The share of test nodes whose decision has a certificate. */
  readonly certifiedShare?: number | null;
}

/** The test rows, in the table's order. */
interface TestScores {
  readonly probabilities: Float32Array;
  readonly groups: Int32Array;
  readonly groupCount: number;
  readonly classCount: number;
  readonly favourable: number;
}

function homophilyOf(adjacency: SparseMatrix, groups: Int32Array): number | null {
  const { rowStart, columns } = adjacency.pattern.toCsr();
  return edgeHomophily({ rowStart, neighbours: columns }, groups);
}

function shareKept(masked: SparseMatrix, { adjacency, nodeCount }: DeviceGraph): number | null {
  const [kept, all] = [masked, adjacency].map(({ pattern }) => pattern.entryCount - nodeCount);
  return all > 0 ? kept / all : null;
}

function balancedAccuracyOf(estimates: Int32Array, groups: Int32Array, nodes: Int32Array): number | null {
  const [predictions, labels] = [pickRows(estimates, nodes), pickRows(groups, nodes)];
  const classCount = groups.reduce((largest, group) => Math.max(largest, group), 1) + 1;
  return evaluate({ predictions, labels, classCount, groupCount: 0, favourable: 0 }).balancedAccuracy;
}

function generalisedParityGap({ probabilities, groups, groupCount, classCount, favourable }: TestScores) {
  const totals = Array.from({ length: groupCount }, () => ({ score: 0, rows: 0 }));
  groups.forEach((group, row) => {
    if (group < 0) return;
    totals[group].score += probabilities[row * classCount + favourable];
    totals[group].rows++;
  });
  const means = totals.filter(({ rows }) => rows >= MIN_GROUP_SIZE).map(({ score, rows }) => score / rows);
  return means.length > 1 ? Math.max(...means) - Math.min(...means) : null;
}

function beforeAndAfter(inspection: Inspection, graph: DeviceGraph, groups: Int32Array): BeforeAndAfter {
  const { features, linearMaps, adjacency = graph.adjacency } = inspection;
  if (!features || !linearMaps) return {};
  const gain = linearMaps.reduce((product, weight) => product * spectralNorm(weight), 1);
  const before = discrepancyOf(graph.features, graph.adjacency, groups, gain);
  const after = discrepancyOf(features, adjacency, groups, gain);
  if (!before || !after) return {};
  const figures = (Object.keys(before) as (keyof Discrepancy)[]).flatMap((name) => [
    [`${name}BeforePrompting`, before[name]],
    [`${name}AfterPrompting`, after[name]],
  ]);
  return Object.fromEntries(figures);
}

/** `groups` and `testNodes` are in the graph's own order. */
export function diagnose(
  inspection: Inspection,
  graph: DeviceGraph,
  groups: Int32Array,
  testNodes: Int32Array,
  testScores: TestScores,
): Diagnostics {
  const { adjacency, estimatedGroups } = inspection;
  return {
    homophily: homophilyOf(graph.adjacency, groups),
    ...(adjacency &&
      adjacency !== graph.adjacency && {
        homophilyAfterMask: homophilyOf(adjacency, groups),
        shareOfLinksKept: shareKept(adjacency, graph),
      }),
    ...(estimatedGroups && {
      maskEstimateBalancedAccuracy: balancedAccuracyOf(estimatedGroups, groups, testNodes),
    }),
    generalisedParityGap: generalisedParityGap(testScores),
    ...beforeAndAfter(inspection, graph, groups),
  };
}

export function diagnoseEstimate(
  { heldOut, decisions }: GroupEstimate,
  groups: Int32Array,
  testNodes: Int32Array,
) {
  return {
    groupEstimateBalancedAccuracy: heldOutBalancedAccuracy(heldOut),
    groupEstimateTestBalancedAccuracy: balancedAccuracyOf(decisions, groups, testNodes),
  };
}

/** `embedding` and `logits` hold every node; the figures are those of the test nodes. */
export function diagnoseEmbedding(
  embedding: Tensor,
  logits: Tensor,
  { groupCount, favourable }: Task,
  groups: Int32Array,
  testNodes: Int32Array,
) {
  const rowsOf = (table: Tensor) => {
    const values = table.toArray();
    return (node: number) => [...values.subarray(node * table.width, (node + 1) * table.width)];
  };
  const [embeddingOf, logitsOf] = [rowsOf(embedding), rowsOf(logits)];
  const members = Array.from({ length: groupCount }, (): Member[] => []);
  for (const node of testNodes)
    members[groups[node]]?.push({ embedding: embeddingOf(node), logits: logitsOf(node) });
  return disparityOf(members, favourable);
}
