// Draws the neighbourhoods of some nodes as a small graph, on which a backbone's layers run as they are.
//
// A node that keeps k of its d links weighs each d / k times as much, so that its sums and its degree are right
// on average. The last ring keeps none: one link, to a node that stands for the rest of the graph, carries its degree.

import { everyRow, pickRows, resized } from "../arrays.ts";
import { type Indices, indices, Selection } from "../autograd/index.ts";
import type { Draws } from "../draws.ts";
import { ConstantSignal } from "../nn/index.ts";
import { adjacencyMatrix, degreesOf, type Links, type SparseMatrix } from "../sparse/index.ts";
import { DeviceGraph } from "./device-graph.ts";
import { NodeOrder } from "./node-order.ts";
import type { Settings } from "./settings.ts";

/** The most links that a node keeps, by its ring. Later rings repeat the last number. */
const FAN_OUTS = [15, 10, 4, 2];
/** A batch has this many centres, or fewer where deep layers would reach more than MOST_NODES. */
const CENTRES = 1024;
const FEWEST_CENTRES = 32;
const MOST_NODES = 250_000;
const ABSENT = -1;

export const isSampled = (graph: DeviceGraph, { sampling }: Pick<Settings, "sampling">) =>
  sampling === "auto" ? graph.isLarge : sampling === "on";

/** Its node i is the whole graph's `nodes[i]`. Its links go one way, from the centres outwards. */
class SampledGraph extends DeviceGraph {
  readonly #whole: DeviceGraph;
  readonly #nodes: Int32Array;

  constructor(whole: DeviceGraph, nodes: Int32Array, links: Links) {
    const groups = whole.groups && pickRows(whole.groups, nodes);
    const cells = (own: Int32Array) => ({ cells: whole.cells(pickRows(nodes, own)), far: new Map() });
    super({ ids: [], cells, links, encoding: whole.encoding, groups }, NodeOrder.asGiven(nodes.length));
    this.#whole = whole;
    this.#nodes = nodes;
  }

  override get features(): ConstantSignal {
    return this.memo(
      ["features"],
      () => new ConstantSignal(() => this.#whole.features.copyRows(this.#nodes)),
    );
  }

  override get adjacency(): SparseMatrix {
    return this.memo(["adjacency"], () => adjacencyMatrix(this.tableLinks, { directed: true }));
  }

  override get nodeKeys(): Indices {
    return this.memo(["keys"], () => indices(pickRows(this.#whole.nodeKeys.toArray(), this.#nodes)));
  }
}

export class Sampler {
  /** How many centres a batch should have. */
  readonly size: number;
  readonly #graph: DeviceGraph;
  readonly #fanOuts: readonly number[];
  readonly #draws: Draws;
  /** Each node's place in the sample at hand. Only those are wiped, so no draw passes over the graph. */
  readonly #places: Int32Array;
  readonly #nodes: Int32Array;
  /** Worked out beforehand, since a weighted one takes a pass over the node's links. */
  readonly #degrees: Float32Array;

  constructor(graph: DeviceGraph, depth: number, draws: Draws) {
    this.#graph = graph;
    this.#fanOuts = Array.from({ length: depth }, (_, ring) => FAN_OUTS[Math.min(ring, FAN_OUTS.length - 1)]);
    this.#draws = draws;
    this.#places = new Int32Array(graph.nodeCount).fill(ABSENT);
    this.#nodes = new Int32Array(graph.nodeCount + 1);
    this.#degrees = degreesOf(graph.links);
    const reached = this.#fanOuts.reduce((count, fanOut) => count * (fanOut + 1), 1);
    this.size = Math.max(FEWEST_CENTRES, Math.min(CENTRES, Math.floor(MOST_NODES / reached)));
  }

  /** Returns a function that gives the next batch of the numbers below `count`. Each pass has an order of its own. */
  passesOver(count: number): () => Int32Array {
    const order = everyRow(count);
    const size = Math.min(this.size, count);
    let next = 0;
    return () => {
      if (next + size > count) next = 0;
      // A shuffle that goes only as far as the batch does.
      for (const end = next + size; next < end; next++) {
        const other = next + this.#draws.below(count - next);
        [order[next], order[other]] = [order[other], order[next]];
      }
      return order.slice(next - size, next);
    };
  }

  /** The `centres` must be distinct. They are the sample's first nodes, and `rows` picks them. */
  around(centres: Int32Array): { graph: DeviceGraph; rows: Selection } {
    const { rowStart, neighbours, weights } = this.#graph.links;
    const [places, nodes] = [this.#places, this.#nodes];
    let count = 0;
    const placeOf = (node: number) => {
      if (places[node] === ABSENT) {
        nodes[count] = node;
        places[node] = count++;
      }
      return places[node];
    };
    for (const centre of centres) placeOf(centre);

    const kept = new LinkRows();
    for (const fanOut of this.#fanOuts) {
      kept.reserve(count - kept.rowCount, fanOut);
      for (const end = count; kept.rowCount < end; kept.endRow()) {
        const first = rowStart[nodes[kept.rowCount]];
        const all = rowStart[nodes[kept.rowCount] + 1] - first;
        const drawn = Math.min(all, fanOut);
        // Evenly spaced from a random start: no link comes twice, and each has the same chance.
        const start = this.#draws.below(all);
        for (let draw = 0; draw < drawn; draw++) {
          const link = first + Math.floor((start + draw * all) / drawn);
          kept.add(placeOf(neighbours[link]), ((weights ? weights[link] : 1) * all) / drawn);
        }
      }
    }
    const rest = count;
    kept.reserve(count + 1 - kept.rowCount, 1);
    for (; kept.rowCount < rest; kept.endRow()) kept.add(rest, this.#degrees[nodes[kept.rowCount]]);
    kept.endRow();

    for (let place = 0; place < count; place++) places[nodes[place]] = ABSENT;
    // No centre reads the features of the last node, so any will do.
    const graph = new SampledGraph(this.#graph, nodes.slice(0, count + 1), kept.links);
    return { graph, rows: Selection.of(everyRow(centres.length), count + 1) };
  }
}

/** Weighted links, written one row after another. */
class LinkRows {
  rowCount = 0;
  #linkCount = 0;
  #rowStart = new Int32Array(1);
  #neighbours = new Int32Array();
  #weights = new Float32Array();

  reserve(rows: number, linksEach: number): void {
    this.#rowStart = resized(this.#rowStart, this.rowCount + rows + 1);
    this.#neighbours = resized(this.#neighbours, this.#linkCount + rows * linksEach);
    this.#weights = resized(this.#weights, this.#neighbours.length);
  }

  add(neighbour: number, weight: number): void {
    this.#neighbours[this.#linkCount] = neighbour;
    this.#weights[this.#linkCount++] = weight;
  }

  endRow(): void {
    this.#rowStart[++this.rowCount] = this.#linkCount;
  }

  get links(): Links {
    return {
      rowStart: this.#rowStart,
      neighbours: this.#neighbours.subarray(0, this.#linkCount),
      weights: this.#weights.subarray(0, this.#linkCount),
    };
  }
}
