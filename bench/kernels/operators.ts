// A graph's matrices in the form that peers are handed, worked out here so that none is timed on it.

import { pickRows } from "#lib/arrays";
import { selectCsrRows, transposeCsr } from "#lib/sparse/csr";
import type { Csr } from "#lib/sparse/index";
import { type Operator, rowOfEachEntry } from "./problem.ts";

/** GCN's Â, or the given rows of it. */
export function normalised(graph: Csr, rows?: Int32Array): Operator {
  const { rowStart, columnCount } = graph;
  const scale = new Float32Array(columnCount).map((_, node) => (rowStart[node + 1] - rowStart[node]) ** -0.5);
  const pattern = rows ? selectCsrRows(graph, rows) : graph;
  const rowScale = rows ? pickRows(scale, rows) : scale;
  return {
    forward: { ...pattern, rowScale, columnScale: scale },
    backward: { ...transposeCsr(pattern), rowScale: scale, columnScale: rowScale },
  };
}

/** Each link once, self-loops included. */
export function linksOf(graph: Csr) {
  const numbers = new Map<number, number>();
  const ends: [number[], number[]] = [[], []];
  const linkOfEntry = rowOfEachEntry(graph).map((row, entry) => {
    const column = graph.columns[entry];
    const pair = Math.min(row, column) * graph.columnCount + Math.max(row, column);
    const link = numbers.get(pair) ?? numbers.size;
    numbers.set(pair, link);
    ends[0][link] = row;
    ends[1][link] = column;
    return link;
  });
  return { ends: [Int32Array.from(ends[0]), Int32Array.from(ends[1])] as const, linkOfEntry };
}
