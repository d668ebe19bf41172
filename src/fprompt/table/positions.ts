// Rows as `interpolate` reads them. Most cells of a wide table hold their column's usual value, so all of those are
// read as one: a last cell stands for every column's usual value, and the others give only their departure from it.
import { sum } from "../../arrays.ts";
import { type Tensor, tensor } from "../../autograd/index.ts";
import { type ColumnEncoding, PER_CELL } from "../../data/index.ts";
import type { DeviceGraph } from "../../training/index.ts";

/** A position that reads nothing. */
const NOWHERE = -1;

/** The position of most rows, if any. A column with a direction has none, since rounding could then break it. */
export function usualPosition(column: ColumnEncoding): number | undefined {
  if (column.kind === "number" && column.bins?.clamps) return undefined;
  const counts = (column.kind === "number" ? column.bins?.counts : column.counts) ?? [];
  const half = sum(counts) / 2;
  const cell = counts.findIndex((count) => count > half);
  if (cell < 0) return undefined;
  // A number's odd counts are those at its knots, and that of its blanks.
  return column.kind === "category" ? cell : cell % 2 === 1 ? cell >> 1 : undefined;
}

const usualByColumns = new WeakMap<readonly ColumnEncoding[], Float32Array>();

function usualOf(columns: readonly ColumnEncoding[]): Float32Array {
  const usual =
    usualByColumns.get(columns) ?? Float32Array.from(columns, (column) => usualPosition(column) ?? NOWHERE);
  usualByColumns.set(columns, usual);
  return usual;
}

function departures(cells: Float32Array, rows: Int32Array, usual: Float32Array): Float32Array {
  const width = usual.length;
  const step = PER_CELL;
  const values = new Float32Array(rows.length * (width + 1));
  for (let i = 0, at = 0; i < rows.length; i++, at++) {
    for (let column = 0, cell = rows[i] * width * step + 1; column < width; column++, cell += step) {
      const position = cells[cell];
      // Arithmetic in place of a branch, which a processor would often guess wrong.
      values[at++] = position + +(position === usual[column]) * (NOWHERE - position);
    }
  }
  return values;
}

/** [nodes, columns + 1] */
export function positionsOf(graph: DeviceGraph, nodes: Int32Array): Tensor {
  const usual = usualOf(graph.encoding.columns);
  return tensor(departures(...graph.cellsAmong(nodes), usual), [nodes.length, usual.length + 1]);
}
