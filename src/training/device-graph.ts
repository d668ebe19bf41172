// A graph as a method sees it: on the device, with no labels. Each part goes there when it is first read.

import { blocksOf, discardIfLarge, everyRow, pickRows, sum } from "../arrays.ts";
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

type RowEncoder = (rows: Int32Array) => Pick<Encoded, "cells" | "far">;

/** Row by row, in the table's order. */
export interface GraphArrays {
  readonly ids: readonly string[];
  readonly links: Links;
  /** As `encode` gives them. Where they are too many to keep, a function that encodes the rows that are asked for. */
  readonly cells: Float32Array | RowEncoder;
  readonly far?: Encoded["far"];
  readonly encoding: Encoding;
  readonly groups?: Int32Array;
  /** The rows in an order that the nodes' order follows, in place of the table's own. */
  readonly turns?: Int32Array;
}

/** With more indicators than this beside each column, no dense matrix of them is built. */
const MOST_DENSE_INDICATORS = 4;

/** Past either, a pass over the whole graph costs many sampled steps, and much memory. */
const LARGE = { nodes: 500_000, links: 10_000_000 };

/** Rows are encoded in blocks, which stay in the cache. */
const BLOCK_ROWS = 4096;

/** The cells of some rows, and where each of those rows lies among them. */
function cellsOf({ cells }: GraphArrays, rows: Int32Array): [cells: Float32Array, rows: Int32Array] {
  return cells instanceof Float32Array ? [cells, rows] : [cells(rows).cells, everyRow(rows.length)];
}

function denseOf({ cells, encoding }: GraphArrays, rows: Int32Array, width: number): Float32Array {
  if (cells instanceof Float32Array) return denseFeatures(cells, encoding, rows);
  const values = new Float32Array(rows.length * width);
  blocksOf(rows, BLOCK_ROWS).forEach((block, index) => {
    values.set(denseFeatures(cells(block).cells, encoding), index * BLOCK_ROWS * width);
  });
  return values;
}

/** Undefined where no dense matrix of the features is built. */
function denseWidthOf({ columns, scaling }: Encoding): number | undefined {
  const width = Math.max(1, sum(columns.map(widthOf)));
  return scaling !== "rank" || width <= 32 + MOST_DENSE_INDICATORS * columns.length ? width : undefined;
}

function signalOf(arrays: GraphArrays, rows: Int32Array): ConstantSignal {
  const { encoding } = arrays;
  const width = denseWidthOf(encoding);
  if (width) {
    const values = denseOf(arrays, rows, width);
    const signal = featureSignal(values, width);
    discardIfLarge(values);
    return signal;
  }
  const [cells, own] = cellsOf(arrays, rows);
  const { csr, departures, usual } = sparseFeatures(cells, encoding, own);
  return sparseFeatureSignal(csr, departures, usual);
}

/** A graph as a method sees it: features and links on the device, with the nodes in an order of its own. */
export class DeviceGraph extends Scope {
  readonly nodeCount: number;
  readonly hasLinks: boolean;
  /** A large graph is trained on by samples, and scored in blocks. */
  readonly isLarge: boolean;
  readonly order: NodeOrder;
  readonly encoding: Encoding;
  /** Between the table's rows, and not between nodes. */
  readonly tableLinks: Links;
  /** Only for a method that needs groups to predict; UNKNOWN where a node has none. */
  readonly groups: Int32Array | undefined;
  readonly #arrays: GraphArrays;
  #features: ConstantSignal | undefined;
  #links: Links | undefined;
  #adjacency: SparseMatrix | undefined;
  #nodeKeys: Indices | undefined;

  constructor(arrays: GraphArrays, order = NodeOrder.alongLinks(arrays.links, arrays.turns)) {
    super();
    const linkCount = arrays.links.neighbours.length / 2;
    this.#arrays = arrays;
    this.nodeCount = order.rows.length;
    this.hasLinks = linkCount > 0;
    this.isLarge = this.hasLinks && (this.nodeCount > LARGE.nodes || linkCount > LARGE.links);
    this.order = order;
    this.encoding = arrays.encoding;
    this.tableLinks = arrays.links;
    this.groups = arrays.groups && order.arrange(arrays.groups);
  }

  /** By the table's rows. */
  get far(): Encoded["far"] {
    const { cells, far = new Map() } = this.#arrays;
    if (cells instanceof Float32Array) return far;
    const farAmong = (rows: Int32Array) =>
      Array.from(cells(rows).far, ([place, columns]) => [rows[place], columns] as const);
    return this.memo(
      ["far"],
      () => new Map(blocksOf(everyRow(this.nodeCount), BLOCK_ROWS).flatMap(farAmong)),
    );
  }

  get features(): ConstantSignal {
    this.#features ??= this.run(() => signalOf(this.#arrays, this.order.rows));
    return this.#features;
  }

  /** For a single product, which would not repay the search for zeros in `features`. Undefined if they are too many. */
  plainFeatures(): Tensor | undefined {
    const width = denseWidthOf(this.encoding);
    if (!width || this.isLarge) return undefined;
    return tensor(denseOf(this.#arrays, this.order.rows, width), [this.nodeCount, width]);
  }

  /** On the host, for work that takes the links a few at a time. They last until `adjacency` is made. */
  get links(): Links {
    this.#links ??= this.order.arrangeLinks(this.tableLinks);
    return this.#links;
  }

  get adjacency(): SparseMatrix {
    if (!this.#adjacency) {
      this.#adjacency = this.run(() => adjacencyMatrix(this.links));
      this.#dropLinks();
    }
    return this.#adjacency;
  }

  #dropLinks(): void {
    if (this.#links) discardIfLarge(this.#links.neighbours);
    this.#links = undefined;
  }

  /** A hash of each node's id, for draws that must not depend on the order of the rows. */
  get nodeKeys(): Indices {
    this.#nodeKeys ??= this.run(() => indices(this.order.rows.map((row) => hashText(this.#arrays.ids[row]))));
    return this.#nodeKeys;
  }

  /** Encoded rows, and where each node's lies among them. Unlike `cells`, it may give the graph's own array, to read only. */
  cellsAmong(nodes: Int32Array): [cells: Float32Array, rows: Int32Array] {
    return cellsOf(this.#arrays, pickRows(this.order.rows, nodes));
  }

  /** The nodes' rows, as `encode` gave them. */
  cells(nodes: Int32Array): Float32Array {
    return pickRows(...this.cellsAmong(nodes), this.encoding.columns.length * PER_CELL);
  }

  /** Drops what has been derived from it. A large graph's links leave the device too, until they are next read. */
  override forget(): void {
    for (const cache of [this.#features?.owner, this.#adjacency, this.#adjacency?.pattern]) cache?.forget();
    if (this.isLarge) {
      this.#adjacency?.dispose();
      this.#adjacency = undefined;
    }
    this.device.trim();
  }

  /** Makes room for another graph: all that a large one holds is made again when it is next read. */
  unload(): void {
    if (this.isLarge) {
      this.#features?.owner.dispose();
      this.#features = undefined;
      this.#dropLinks();
    }
    this.forget();
  }
}
