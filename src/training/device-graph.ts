// A graph as a method sees it: on the device, with no labels. Each part goes there when it is first read.

import { pickRows, sum } from "../arrays.ts";
import { type Indices, indices, Scope, type Tensor, tensor } from "../autograd/index.ts";
import {
  denseFeatures,
  type Encoded,
  type Encoding,
  PER_CELL,
  sparseFeatures,
  widthOf,
} from "../data/index.ts";
import { hashText } from "../draws.ts";
import { type ConstantSignal, featureSignal, sparseFeatureSignal } from "../nn/index.ts";
import { adjacencyMatrix, type Links, type SparseMatrix } from "../sparse/index.ts";
import { NodeOrder } from "./node-order.ts";

/** Row by row, in the table's order. */
export interface GraphArrays {
  readonly ids: readonly string[];
  readonly links: Links;
  /** As `encode` gives them. */
  readonly cells: Float32Array;
  readonly far?: Encoded["far"];
  readonly encoding: Encoding;
  readonly groups?: Int32Array;
  /** The rows in an order that the nodes' order follows, in place of the table's own. */
  readonly turns?: Int32Array;
}

/** With more indicators than this beside each column, no dense matrix of them is built. */
const MOST_DENSE_INDICATORS = 4;

function signalOf({ cells, encoding }: GraphArrays, rows: Int32Array): ConstantSignal {
  const width = Math.max(1, sum(encoding.columns.map(widthOf)));
  if (encoding.scaling !== "rank" || width <= 32 + MOST_DENSE_INDICATORS * encoding.columns.length) {
    return featureSignal(denseFeatures(cells, encoding, rows), width);
  }
  const { csr, departures, usual } = sparseFeatures(cells, encoding, rows);
  return sparseFeatureSignal(csr, departures, usual);
}

/** A graph as a method sees it: features and links on the device, with the nodes in an order of its own. */
export class DeviceGraph extends Scope {
  readonly nodeCount: number;
  readonly hasLinks: boolean;
  readonly order: NodeOrder;
  /** Only for a method that needs groups to predict; UNKNOWN where a node has none. */
  readonly groups: Int32Array | undefined;
  /** By the table's rows. */
  readonly far: Encoded["far"];
  readonly #arrays: GraphArrays;
  #features: ConstantSignal | undefined;
  #adjacency: SparseMatrix | undefined;
  #nodeKeys: Indices | undefined;

  constructor(arrays: GraphArrays) {
    super();
    this.#arrays = arrays;
    this.far = arrays.far ?? new Map();
    this.nodeCount = arrays.ids.length;
    this.hasLinks = arrays.links.neighbours.length > 0;
    this.order = new NodeOrder(arrays.links, arrays.turns);
    this.groups = arrays.groups && this.order.arrange(arrays.groups);
  }

  get features(): ConstantSignal {
    this.#features ??= this.run(() => signalOf(this.#arrays, this.order.rows));
    return this.#features;
  }

  get adjacency(): SparseMatrix {
    this.#adjacency ??= this.run(() => adjacencyMatrix(this.order.arrangeLinks(this.#arrays.links)));
    return this.#adjacency;
  }

  /** A hash of each node's id, for draws that must not depend on the order of the rows. */
  get nodeKeys(): Indices {
    this.#nodeKeys ??= this.run(() => indices(this.order.rows.map((row) => hashText(this.#arrays.ids[row]))));
    return this.#nodeKeys;
  }

  /** [nodes, columns]: where each cell lies among its column's knots or categories, as `interpolate` reads it. */
  positions(nodes: Int32Array): Tensor {
    const { cells, encoding } = this.#arrays;
    const width = encoding.columns.length;
    const values = new Float32Array(nodes.length * width);
    for (let i = 0, at = 0; i < nodes.length; i++) {
      const first = this.order.rows[nodes[i]] * width * PER_CELL + 1;
      for (let column = 0; column < width; column++) values[at++] = cells[first + column * PER_CELL];
    }
    return tensor(values, [nodes.length, width]);
  }

  /** The nodes' rows, as `encode` gave them. */
  cells(nodes: Int32Array): Float32Array {
    const { cells, encoding } = this.#arrays;
    return pickRows(cells, pickRows(this.order.rows, nodes), encoding.columns.length * PER_CELL);
  }

  /** Drops what has been derived from it, which on a large graph takes more memory than the graph does. */
  override forget(): void {
    for (const cache of [this.#features?.owner, this.#adjacency, this.#adjacency?.pattern]) cache?.forget();
    this.device.trim();
  }
}
