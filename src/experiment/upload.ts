// Puts a loaded graph on the device, as a model's encoding reads it.
import { type Encoding, encode, type Graph } from "../data/index.ts";
import { DeviceGraph } from "../training/device-graph.ts";
import { groupCodes } from "./disclosure.ts";

/** With `groupNames`, each node's group goes along. The notes count what the encoding did not know. */
export function uploadGraph(
  source: Graph,
  encoding: Encoding,
  groupNames?: readonly string[],
): { graph: DeviceGraph; notes: string[] } {
  const { ids, links } = source;
  const { values, names, notes } = encode(source, encoding);
  const groups = groupNames && groupCodes(source, groupNames);
  return {
    graph: new DeviceGraph({ ids, links, features: values, featureCount: names.length, groups }),
    notes,
  };
}
