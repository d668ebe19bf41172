// To a graph model, a node with no links is far unlike one with a few: its own features count many times as much.
// Where training had hardly any such node, the graph branch would give one a wild score, so it gives none.
import { everyRow, rowsWhere } from "../arrays.ts";
import {
  full,
  maximum,
  multiply,
  type Selection,
  type Tensor,
  tensor,
  type Variable,
} from "../autograd/index.ts";
import type { Parameters } from "../nn/index.ts";
import type { DeviceGraph, Task } from "../training/index.ts";

/** With so many loners among the training nodes, or this share of them, the branch learns how to score them. */
const [ENOUGH, ENOUGH_SHARE] = [50, 0.1];

function hasLinks({ order, tableLinks: { rowStart } }: DeviceGraph, node: number): boolean {
  return rowStart[order.rows[node] + 1] > rowStart[order.rows[node]];
}

export class Loners {
  /** 1 if the graph branch scores them, and else 0. */
  readonly #areScored: Variable;

  constructor(parameters: Parameters) {
    this.#areScored = parameters.statistic("areScored", [1]);
  }

  get areScored(): boolean {
    return this.#areScored.item() === 1;
  }

  fit({ graph, train: { nodes } }: Task): void {
    const count = rowsWhere(nodes.length, (row) => !hasLinks(graph, nodes[row])).length;
    this.#areScored.assign(full([1], +(count >= Math.min(ENOUGH, ENOUGH_SHARE * nodes.length))));
  }

  /** The rows' logits, with 0 for those that the branch does not score. */
  gated(logits: Tensor, graph: DeviceGraph, rows?: Selection): Tensor {
    const nodes = rows?.toArray() ?? everyRow(graph.nodeCount);
    const isLinked = new Float32Array(nodes.length).map((_, row) => +hasLinks(graph, nodes[row]));
    return multiply(logits, maximum(tensor(isLinked, [nodes.length, 1]), this.#areScored));
  }
}
