// The nodes of each group.
import { Selection } from "../autograd/index.ts";
import { InputError } from "../errors.ts";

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
