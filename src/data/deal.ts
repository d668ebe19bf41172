// Deals rows into parts by a seeded hash of what they hold: for splits and for folds.

import { rowsWhere, UNKNOWN } from "../arrays.ts";
import { Draws, mix } from "../draws.ts";
import { copiesOf } from "./copies.ts";
import type { Graph } from "./graph.ts";
import { contentOrder, rowKeys, sortedBy } from "./row-keys.ts";

export interface Dealing {
  /** Rows of one class are dealt evenly among the parts. Those whose class is UNKNOWN are not dealt. */
  readonly classes: Int32Array;
  /** So are the rows of each group within a class. */
  readonly groups?: Int32Array;
  /** The parts that a class's rows take in turn: [0, 1, 2, 0] gives part 0 half of them. */
  readonly pattern: readonly number[];
  readonly seed: number;
  /** Dealings for different purposes are unrelated. */
  readonly purpose: string;
}

/**
 * Each row's part, or UNKNOWN, and the order in which the rows were dealt. Copies of a row stay in one part.
 * Adding a row moves only a few others.
 */
export function deal(graph: Graph, dealing: Dealing): { parts: Int32Array; order: Int32Array } {
  const { classes, groups = new Int32Array(classes.length), pattern } = dealing;
  const rows = rowsWhere(classes.length, (row) => classes[row] !== UNKNOWN);
  const byContent = contentOrder(graph, rows, [classes, groups]);
  const originals = copiesOf(graph, byContent);
  const [classOf, groupOf] = [classes, groups].map((codes) => originals.map((original) => codes[original]));
  const order = [lotsOf(graph, byContent, originals, dealing), groupOf, classOf].reduce(sortedBy, byContent);

  const parts = new Int32Array(classes.length).fill(UNKNOWN);
  const isAlike = (a: number, b: number) => classOf[a] === classOf[b] && groupOf[a] === groupOf[b];
  for (let start = 0, end = 0, classStart = 0; start < order.length; start = end) {
    if (classOf[order[start]] !== classOf[order[classStart]]) classStart = start;
    while (end < order.length && isAlike(order[start], order[end])) end++;
    const seats = new Uint8Array(end - start).map(
      (_, at) => pattern[(start - classStart + at) % pattern.length],
    );
    seat(order.subarray(start, end), seats.sort(), originals, parts);
  }
  return { parts, order };
}

/** A random number per row. Copies share theirs, and rows that are equal by chance draw one each. */
function lotsOf(graph: Graph, byContent: Int32Array, originals: Int32Array, { seed, purpose }: Dealing) {
  const keys = rowKeys(graph);
  const salt = new Draws(seed, purpose).below(2 ** 32);
  const lots = new Int32Array(keys.length);
  for (let at = 0, repeat = 0; at < byContent.length; at++) {
    const row = byContent[at];
    const key = keys[row];
    if (at === 0 || key !== keys[byContent[at - 1]]) repeat = 0;
    else if (originals[row] === row) repeat++;
    lots[row] = mix(mix(mix((key >>> 0) ^ salt) + key / 2 ** 32) + repeat);
  }
  return lots;
}

/** The rows take the seats in order. Copies stand side by side, and all take the part of the middle one. */
function seat(rows: Int32Array, seats: Uint8Array, originals: Int32Array, parts: Int32Array): void {
  for (let start = 0, end = 0; start < rows.length; start = end) {
    while (end < rows.length && originals[rows[end]] === originals[rows[start]]) end++;
    for (let at = start; at < end; at++) parts[rows[at]] = seats[(start + end - 1) >> 1];
  }
}
