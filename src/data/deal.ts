// Deals rows into parts by a seeded hash of what they hold: for splits and for folds.

import { everyRow, pickRows, rowsWhere, UNKNOWN } from "../arrays.ts";
import { Draws, mix } from "../draws.ts";
import { sortedBy } from "../sorting.ts";
import { copiesOf } from "./copies.ts";
import type { Graph } from "./graph.ts";
import { contentOrder, rowKeys } from "./row-keys.ts";

export interface Dealing {
  /** Rows of one class are dealt evenly among the parts. Those whose class is UNKNOWN are not dealt. */
  readonly classes: Int32Array;
  /** So are the rows of each group within a class. */
  readonly groups?: Int32Array;
  /** The parts that a class's rows take in turn: [0, 1, 2, 0] gives part 0 half of them. */
  readonly pattern: readonly number[];
  /** Copies of a row are dealt like any other rows, as a published protocol may demand. */
  readonly singly?: boolean;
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
  const originals = dealing.singly ? everyRow(classes.length) : copiesOf(graph, byContent);
  const [classOf, groupOf] = [classes, groups].map((codes) => pickRows(codes, originals));
  const order = [lotsOf(graph, byContent, originals, dealing), groupOf, classOf].reduce(sortedBy, byContent);

  const parts = new Int32Array(classes.length).fill(UNKNOWN);
  for (let start = 0, classStart = 0; start < order.length; ) {
    if (classOf[order[start]] !== classOf[order[classStart]]) classStart = start;
    const end = endOfStratum(order, start, classOf, groupOf);
    seat(
      order.subarray(start, end),
      seatsFor(pattern, start - classStart, end - classStart),
      originals,
      parts,
    );
    start = end;
  }
  return { parts, order };
}

/** Where the rows of one class and group end. */
function endOfStratum(order: Int32Array, start: number, classes: Int32Array, groups: Int32Array): number {
  const first = order[start];
  let end = start;
  while (end < order.length && classes[order[end]] === classes[first] && groups[order[end]] === groups[first])
    end++;
  return end;
}

/** The parts that the turns from `first` to `end` take, sorted. */
function seatsFor(pattern: readonly number[], first: number, end: number): Uint8Array {
  const seats = new Uint8Array(end - first);
  let filled = 0;
  for (const place of [...pattern.keys()].sort((a, b) => pattern[a] - pattern[b])) {
    const turnsBefore = (turn: number) => Math.ceil((turn - place) / pattern.length);
    const count = turnsBefore(end) - turnsBefore(first);
    seats.fill(pattern[place], filled, filled + count);
    filled += count;
  }
  return seats;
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
