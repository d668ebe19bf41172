// Figures about a method's inner workings, measured against the true groups.
import { edgeHomophily, evaluate } from "../metrics/index.ts";
import type { SparseMatrix } from "../sparse/index.ts";
import type { DeviceGraph, Inspection } from "../training/index.ts";
import { pickRows } from "../training/node-order.ts";

export interface Diagnostics {
  /** The share of links that lie within a group. */
  readonly homophily: number | null;
  readonly homophilyAfterMask?: number | null;
  /** On the test nodes, of the estimate that the mask uses. */
  readonly maskEstimateBalancedAccuracy?: number | null;
  /** The share of test nodes whose decision has a certificate. */
  readonly certifiedShare?: number | null;
}

function homophilyOf(adjacency: SparseMatrix, groups: Int32Array): number | null {
  const { rowStart, columns } = adjacency.pattern.toCsr();
  return edgeHomophily({ rowStart, neighbours: columns }, groups);
}

function balancedAccuracyOf(estimates: Int32Array, groups: Int32Array, nodes: Int32Array): number | null {
  const [predictions, labels] = [pickRows(estimates, nodes), pickRows(groups, nodes)];
  const classCount = groups.reduce((largest, group) => Math.max(largest, group), 1) + 1;
  return evaluate({ predictions, labels, classCount, groupCount: 0, favourable: 0 }).balancedAccuracy;
}

/** `groups` and `testNodes` are in the graph's own order. */
export function diagnose(
  { adjacency, estimatedGroups }: Inspection,
  graph: DeviceGraph,
  groups: Int32Array,
  testNodes: Int32Array,
): Diagnostics {
  return {
    homophily: homophilyOf(graph.adjacency, groups),
    ...(adjacency && adjacency !== graph.adjacency && { homophilyAfterMask: homophilyOf(adjacency, groups) }),
    ...(estimatedGroups && {
      maskEstimateBalancedAccuracy: balancedAccuracyOf(estimatedGroups, groups, testNodes),
    }),
  };
}
