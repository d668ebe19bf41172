// Links each row to its nearest rows when there is no edge list, and finds a newcomer's among them.
import { setImmediate } from "node:timers/promises";
import { UNKNOWN } from "../arrays.ts";
import {
  type Device,
  nearest,
  openDevice,
  pointPanels,
  Scope,
  scope,
  type Tensor,
  tensor,
} from "../autograd/index.ts";
import { hashText, mix } from "../draws.ts";
import { InputError, option } from "../errors.ts";
import { EdgeList, LIMITS, type Watch } from "../io/index.ts";
import type { Links } from "../sparse/index.ts";
import { counted } from "../wording.ts";
import { type Encoded, encode } from "./encode.ts";
import { type Encoding, encodedNames, type LinkRule } from "./encoding.ts";
import type { FeatureTable } from "./feature-table.ts";
import type { Graph } from "./graph.ts";
import type { Linking } from "./options.ts";
import { denseFeatures } from "./spread.ts";

/** Queries × rows × features between two looks at the event loop: some tens of milliseconds. */
const BLOCK_WORK = 2e9;

export interface Points {
  /** Row-major. */
  readonly values: Float32Array;
  readonly width: number;
}

/** A table's rows, as the k-nearest rule measures them. */
export const pointsOf = ({ cells }: Encoded, encoding: Encoding): Points => ({
  values: denseFeatures(cells, encoding),
  width: encodedNames(encoding).length,
});

/** Encoded rows, prepared once for many searches. It holds native memory until it is disposed. */
export class NearestRows {
  readonly #memory: Scope;
  readonly #panels: Tensor;
  readonly #order: Int32Array;
  readonly #width: number;

  constructor({ values, width }: Points, ids: readonly string[], device: Device = openDevice()) {
    this.#width = width;
    this.#order = tieOrder(values, this.#width, ids);
    this.#memory = new Scope(device).moveTo(undefined);
    this.#panels = this.#memory.run(() => pointPanels(values, this.#width, this.#order));
  }

  /** k rows for each row-major query, the closest first; UNKNOWN where there are fewer than k. */
  find(queries: Float32Array, k: number): Int32Array {
    const positions = scope(() => {
      const block = tensor(queries, [queries.length / this.#width, this.#width]);
      return nearest(block, this.#panels, this.#order.length, k).positions.toArray();
    }, this.#memory.device);
    return positions.map((position) => this.#order[position] ?? UNKNOWN);
  }

  /** As `find`, a block at a time, so that it can be watched and aborted. */
  async findAll(queries: Float32Array, k: number, { signal, onProgress }: Watch = {}, name = "rows") {
    const total = queries.length / this.#width;
    const block = 64 * Math.ceil(BLOCK_WORK / (64 * this.#order.length * this.#width));
    const rows = new Int32Array(total * k);
    for (let first = 0; first < total; first += block) {
      if (first > 0) await setImmediate();
      signal?.throwIfAborted();
      const done = Math.min(first + block, total);
      rows.set(this.find(queries.subarray(first * this.#width, done * this.#width), k), first * k);
      onProgress?.({ stage: "link", name, done, total });
    }
    return rows;
  }

  dispose(): void {
    this.#memory.dispose();
  }
}

/** Rows by a hash of their values and then of their id, so that no tie depends on the table's order. */
function tieOrder(values: Float32Array, width: number, ids: readonly string[]): Int32Array {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const keys = Float64Array.from(ids, (id, row) => {
    let hash = 0;
    for (let at = row * width; at < (row + 1) * width; at++) hash = mix(hash + bits[at] + 1);
    return hash * 2 ** 20 + (hashText(id) >>> 12);
  });
  return Int32Array.from(ids.keys()).sort((a, b) => keys[a] - keys[b] || (ids[a] < ids[b] ? -1 : 1));
}

export async function nearestLinks(
  graph: FeatureTable & Pick<Graph, "ids">,
  { k, encoding }: Extract<LinkRule, { kind: "nearest" }>,
  { threads, ...watch }: Linking,
): Promise<{ links: Links; summary: string[]; points: Points; nearest: Int32Array }> {
  const { name, nodeCount, ids } = graph;
  const width = encodedNames(encoding).length;
  const mostRows = Math.floor(Math.sqrt(LIMITS.nearestWork / width));
  if (nodeCount > mostRows) {
    throw new InputError(
      `${name} is too large to link by nearest rows: with ${counted(width, "feature")} the limit is ` +
        `${counted(mostRows, "row")}. ` +
        `Give an edge list with ${option("edges")}, or pass ${option("neighbours", 0)} for no links.`,
    );
  }
  const points = pointsOf(encode(graph, encoding), encoding);
  const search = new NearestRows(points, ids, openDevice({ threads }));
  // One more than k, since a row usually finds itself.
  const found = await search.findAll(points.values, k + 1, watch, name).finally(() => search.dispose());

  const edges = new EdgeList(nodeCount * k);
  const nearest = new Int32Array(nodeCount * k);
  for (let row = 0; row < nodeCount; row++) {
    const others = found.subarray(row * (k + 1), (row + 1) * (k + 1)).filter((other) => other !== row);
    nearest.set(others.subarray(0, k), row * k);
    for (const other of others.subarray(0, k)) if (other !== UNKNOWN) edges.add(row, other);
  }
  const { links } = edges.finish(nodeCount);
  const linkCount = counted(links.neighbours.length / 2, "undirected link");
  const summary = [`No edge list, so each row is linked to its ${k} nearest by features: ${linkCount}.`];
  return { links, points, nearest, summary };
}
