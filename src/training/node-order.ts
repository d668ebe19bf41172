// An order of the nodes in which neighbours sit close together, so that sparse products stay in cache.

import { everyRow, pickRows, type RowValues } from "../arrays.ts";
import type { Links } from "../sparse/index.ts";

function inverseOf(order: Int32Array): Int32Array {
  const places = new Int32Array(order.length);
  for (let place = 0; place < order.length; place++) places[order[place]] = place;
  return places;
}

/** Position i of the order holds row `rows[i]` of the table, and row r sits at `positions[r]`. */
export class NodeOrder {
  readonly rows: Int32Array;
  readonly positions: Int32Array;

  private constructor(rows: Int32Array, positions: Int32Array) {
    this.rows = rows;
    this.positions = positions;
  }

  static asGiven(nodeCount: number): NodeOrder {
    const rows = everyRow(nodeCount);
    return new NodeOrder(rows, rows);
  }

  /** A node's new neighbours go in together, and the walk goes on from the latest. `turns` lists the rows by who goes first. */
  static alongLinks({ rowStart, neighbours }: Links, turns?: Int32Array): NodeOrder {
    const nodeCount = rowStart.length - 1;
    if (neighbours.length === 0)
      return turns ? new NodeOrder(turns, inverseOf(turns)) : NodeOrder.asGiven(nodeCount);
    const rows = new Int32Array(nodeCount);
    const positions = new Int32Array(nodeCount).fill(-1);
    const waiting: number[] = [];
    let placed = 0;
    const place = (node: number) => {
      positions[node] = placed;
      rows[placed++] = node;
      waiting.push(node);
    };
    const turnOf = inverseOf(turns ?? new Int32Array());
    const byTurn = (a: number, b: number) => turnOf[a] - turnOf[b];
    const found: number[] = [];
    for (let turn = 0; turn < nodeCount; turn++) {
      const root = turns ? turns[turn] : turn;
      if (positions[root] === -1) place(root);
      for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
        for (let link = rowStart[node]; link < rowStart[node + 1]; link++) {
          if (positions[neighbours[link]] === -1) found.push(neighbours[link]);
        }
        if (found.length === 0) continue;
        for (const next of turns ? found.sort(byTurn) : found) place(next);
        found.length = 0;
      }
    }
    return new NodeOrder(rows, positions);
  }

  /** From the table's order to this one, for `width` values per node. */
  arrange<Values extends RowValues>(values: Values, width = 1): Values {
    return pickRows(values, this.rows, width);
  }

  /** Back to the table's order. */
  restore<Values extends RowValues>(values: Values, width = 1): Values {
    return pickRows(values, this.positions, width);
  }

  arrangeLinks({ rowStart, neighbours, weights }: Links): Links {
    const { rows, positions } = this;
    const starts = new Int32Array(rowStart.length);
    for (let i = 0; i < rows.length; i++)
      starts[i + 1] = starts[i] + rowStart[rows[i] + 1] - rowStart[rows[i]];
    const next = starts.slice();
    const arranged = new Int32Array(neighbours.length);
    const arrangedWeights = weights && new Float32Array(weights.length);
    // Links go both ways, so handing each node to its neighbours in order leaves every list sorted.
    for (let i = 0; i < rows.length; i++) {
      for (let link = rowStart[rows[i]]; link < rowStart[rows[i] + 1]; link++) {
        const place = next[positions[neighbours[link]]]++;
        arranged[place] = i;
        if (arrangedWeights) arrangedWeights[place] = weights[link];
      }
    }
    return { rowStart: starts, neighbours: arranged, weights: arrangedWeights };
  }
}
