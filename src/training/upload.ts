// Puts a loaded graph on the device, as a model's encoding reads it.
import { megabytes, spareMemory } from "../autograd/index.ts";
import { type Encoding, type Graph, PER_CELL, rowEncoder, steppedEncoder } from "../data/index.ts";
import { InputError } from "../errors.ts";
import { atOnce, type Steps } from "../io/index.ts";
import { DeviceGraph, type GraphArrays } from "./device-graph.ts";

/** Encoded cells take twice the memory of the table, so more than this are encoded each time that they are read. */
const MOST_KEPT_CELLS = 2 ** 26;

/** On the way to the device, features and links are each copied about three times. */
export function checkRoomFor({ name, nodeCount, links }: Graph, encoding: Encoding): void {
  const needed = 3 * 4 * (nodeCount * encoding.columns.length * PER_CELL + links.neighbours.length);
  const spare = spareMemory();
  if (needed <= spare) return;
  throw new InputError(
    `${name} is too large for memory: it needs at least ${megabytes(needed)} more, and ${megabytes(spare)} are free. ` +
      "Drop columns or rows, or use a larger machine.",
  );
}

export function* arraysOf(source: Graph, encoding: Encoding): Steps<GraphArrays> {
  const { ids, links } = source;
  checkRoomFor(source, encoding);
  const isKept = source.nodeCount * encoding.columns.length <= MOST_KEPT_CELLS;
  const encoded = isKept ? yield* steppedEncoder(encoding)(source) : { cells: rowEncoder(source, encoding) };
  return { ids, links, ...encoded, encoding };
}

export function uploadGraph(source: Graph, encoding: Encoding, more: Pick<GraphArrays, "groups"> = {}) {
  return new DeviceGraph({ ...atOnce(arraysOf(source, encoding)), ...more });
}
