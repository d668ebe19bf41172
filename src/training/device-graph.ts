// A graph as a method sees it: on the device, with no labels.
import { type Indices, indices, Scope } from "../autograd/index.ts";
import { hashText } from "../draws.ts";
import { type ConstantSignal, featureSignal } from "../nn/index.ts";
import { adjacencyMatrix, type Links, type SparseMatrix } from "../sparse/index.ts";
import { NodeOrder } from "./node-order.ts";

/** Row by row, in the table's order. */
export interface GraphArrays {
  readonly ids: readonly string[];
  readonly links: Links;
  /** Encoded and row-major. */
  readonly features: Float32Array;
  readonly featureCount: number;
  readonly groups?: Int32Array;
}

/** Its nodes are in an order of its own, and so is everything else that a method is handed. */
export class DeviceGraph extends Scope {
  readonly nodeCount: number;
  readonly order: NodeOrder;
  readonly features: ConstantSignal;
  readonly adjacency: SparseMatrix;
  /** A hash of each node's id, for draws that must not depend on the order of the rows. */
  readonly nodeKeys: Indices;
  /** Only for a method that needs groups to predict; UNKNOWN where a node has none. */
  readonly groups: Int32Array | undefined;

  constructor({ ids, links, features, featureCount, groups }: GraphArrays) {
    super();
    const order = new NodeOrder(links);
    this.nodeCount = ids.length;
    this.order = order;
    this.features = this.run(() => featureSignal(order.arrange(features, featureCount), featureCount));
    this.adjacency = this.run(() => adjacencyMatrix(order.arrangeLinks(links)));
    this.nodeKeys = this.run(() => indices(order.rows.map((row) => hashText(ids[row]))));
    this.groups = groups && order.arrange(groups);
  }

  /** Drops what has been derived from it, which on a large graph takes more memory than the graph does. */
  override forget(): void {
    for (const cache of [this.features.owner, this.adjacency, this.adjacency.pattern]) cache.forget();
    this.device.trim();
  }
}
