// What the methods for two groups read from the nodes whose group is known.

import { pickRows, UNKNOWN } from "../arrays.ts";
import { Selection, type Tensor, tensor } from "../autograd/index.ts";
import type { Task } from "../training/index.ts";

/** Those nodes, and their groups as a column of 0 and 1. */
export function knownMembers({ knownGroups }: Task): { rows: Selection; groups: Tensor } {
  const nodes = Int32Array.from(knownGroups.keys()).filter((node) => knownGroups[node] !== UNKNOWN);
  return {
    rows: Selection.of(nodes, knownGroups.length),
    groups: tensor(pickRows(knownGroups, nodes), [nodes.length, 1]),
  };
}
