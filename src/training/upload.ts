// Puts a loaded graph on the device, as a model's encoding reads it.
import { megabytes, spareMemory } from "../autograd/index.ts";
import { type Encoding, encode, encodedNames, type Graph } from "../data/index.ts";
import { InputError } from "../errors.ts";
import { groupCodes } from "../groups/index.ts";
import { DeviceGraph } from "./device-graph.ts";

/** On the way to the device, features and links are each copied about three times. */
export function checkRoomFor({ name, nodeCount, links }: Graph, encoding: Encoding): void {
  const needed = 3 * 4 * (nodeCount * encodedNames(encoding).length + links.neighbours.length);
  const spare = spareMemory();
  if (needed <= spare) return;
  throw new InputError(
    `${name} is too large for memory: it needs at least ${megabytes(needed)} more, and ${megabytes(spare)} are free. ` +
      "Drop columns or rows, or use a larger machine.",
  );
}

/** With `groupNames`, each node's group goes along. The notes count what the encoding did not know. */
export function uploadGraph(
  source: Graph,
  encoding: Encoding,
  groupNames?: readonly string[],
): { graph: DeviceGraph; notes: string[] } {
  const { ids, links } = source;
  checkRoomFor(source, encoding);
  const { values, names, notes } = encode(source, encoding);
  const groups = groupNames && groupCodes(source, groupNames);
  return {
    graph: new DeviceGraph({ ids, links, features: values, featureCount: names.length, groups }),
    notes,
  };
}
