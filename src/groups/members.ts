// The nodes of each group, and how they are linked.
import { Selection } from "../autograd/index.ts";
import { InputError } from "../errors.ts";
import { edgeHomophily } from "../metrics/index.ts";
import type { SparseMatrix } from "../sparse/index.ts";

export function groupMembers(groups: Int32Array, groupCount: number): Selection[] {
  const members = Array.from({ length: groupCount }, (): number[] => []);
  groups.forEach((group, node) => {
    members[group]?.push(node);
  });
  if (members.some((nodes) => nodes.length === 0)) {
    throw new InputError(
      'A group has no known member among the training nodes. Set the option fitOn to "known".',
    );
  }
  return members.map((nodes) => Selection.of(nodes, groups.length));
}

/** The share of links that lie within a group. */
export function homophilyOf(adjacency: SparseMatrix, groups: Int32Array): number | null {
  const { rowStart, columns } = adjacency.pattern.toCsr();
  return edgeHomophily({ rowStart, neighbours: columns }, groups);
}
