// The nodes of each group.
import { Selection } from "../autograd/index.ts";

export function groupMembers(groups: Int32Array, groupCount: number): Selection[] {
  const members = Array.from({ length: groupCount }, (): number[] => []);
  groups.forEach((group, node) => {
    members[group]?.push(node);
  });
  return members.map((nodes) => Selection.of(nodes, groups.length));
}
