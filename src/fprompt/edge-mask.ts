// The heterophily-enhancing edge mask.
import { indices, scope } from "../autograd/index.ts";
import { homophilyOf } from "../groups/index.ts";
import { maskEdges, type SparseMatrix } from "../sparse/index.ts";
import type { DeviceGraph, Diagnostics } from "../training/index.ts";

/**
 * Keeps an edge with probability ε across groups and 1 − ε within. The draw depends on the key and the
 * two ids alone, so a saved model treats a new graph by the same rule.
 */
export function fairEdges(
  graph: DeviceGraph,
  groups: Int32Array,
  epsilon: number,
  key: number,
): SparseMatrix {
  const { adjacency, nodeKeys } = graph;
  return scope(() =>
    maskEdges(adjacency, {
      key,
      nodeKeys,
      groups: indices(groups),
      keepAcross: epsilon,
      keep: 1 - epsilon,
    }).pruned(),
  );
}

export function maskDiagnostics(masked: SparseMatrix, graph: DeviceGraph, groups: Int32Array): Diagnostics {
  const [kept, all] = [masked, graph.adjacency].map(({ pattern }) => pattern.entryCount - graph.nodeCount);
  return { homophilyAfterMask: homophilyOf(masked, groups), shareOfLinksKept: all > 0 ? kept / all : null };
}
