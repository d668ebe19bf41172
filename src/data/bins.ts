// What a model remembers of a numeric column: knots, coarse counts, and how far its values may reach.
// None of it describes fewer than FEWEST_PEOPLE, and none of it moves with a wild cell.

import { z } from "zod";
import { accumulate, pickRows, rowsWhere } from "../arrays.ts";
import { keptNumber } from "../io/index.ts";
import { type Floats, orderOf } from "../sorting.ts";
import { FEWEST_PEOPLE } from "./id-columns.ts";

export const binsSchema = z.strictObject({
  /** Rising. */
  knots: z.array(z.number()),
  /** Rows below the first knot, at it, between it and the next, and so on to above the last; then the blanks. */
  counts: z.array(z.int().min(0)),
  /** A value outside these is far beyond all that training saw. */
  low: z.number(),
  high: z.number(),
  /** A far value counts as the nearest knot, and not as missing: a column with a direction must keep it. */
  clamps: z.literal(true).optional(),
});

export type Bins = z.infer<typeof binsSchema>;

const EVEN_KNOTS = 32;
/** A value that many share may mean something of its own, as a sentinel or a list price does. */
const SHARED_KNOTS = 64;
/** How far a value may lie beyond the last knot, in distances from the middle knot to that one. */
const REACH = 5;
const LONGEST_TAIL = 200;

export const coarse = (count: number) => (count < FEWEST_PEOPLE ? 0 : count);

/** The number with the fewest digits from `low` to `high`. */
function roundest(low: number, high: number): number {
  if (low <= 0 && high >= 0) return 0;
  for (let digits = 1; digits < 17; digits++) {
    const middle = keptNumber(Number(((low + high) / 2).toPrecision(digits)));
    if (middle >= low && middle <= high) return middle;
  }
  return low;
}

/** The length of each run of equal values. */
function runSizes(sorted: Floats): Int32Array {
  const sizes = new Int32Array(sorted.length).fill(1, 0, 1);
  let run = 0;
  for (let at = 1; at < sorted.length; at++) {
    run += +(sorted[at] !== sorted[at - 1]);
    sizes[run]++;
  }
  return sizes.subarray(0, run + 1);
}

/** The rows of one bin, where no value counts for more than that: a column of mostly zeros keeps bins for the rest. */
function binSize(large: Int32Array, rows: number): number {
  let size = rows / EVEN_KNOTS;
  for (let round = 0; round < 8; round++) {
    size = large.reduce((left, own) => left - Math.max(0, own - size), rows) / EVEN_KNOTS;
  }
  return Math.max(size, 2 * FEWEST_PEOPLE);
}

/** The runs in which a bin fills up. */
function evenRuns(sizes: Int32Array, step: number): number[] {
  const runs: number[] = [];
  for (let run = 0, filled = 0; run < sizes.length; run++) {
    filled += Math.min(sizes[run], step);
    if (filled < step) continue;
    filled -= step;
    runs.push(run);
  }
  return runs;
}

function knotsOf(sorted: Floats): number[] {
  const rows = sorted.length;
  if (rows < FEWEST_PEOPLE) return [];
  const sizes = runSizes(sorted);
  const ends = accumulate(sizes.slice());
  const shared = rowsWhere(sizes.length, (run) => sizes[run] >= FEWEST_PEOPLE);
  const step = binSize(pickRows(sizes, shared), rows);
  // A value of few people gives way to a round one nearby, which the outermost few do not move.
  const margin = Math.min(FEWEST_PEOPLE / 2, (rows - FEWEST_PEOPLE) >> 1);
  const knotAt = (run: number) => {
    const start = ends[run] - sizes[run];
    if (sizes[run] >= FEWEST_PEOPLE) return sorted[start];
    const first = Math.max(margin, Math.min(start - FEWEST_PEOPLE / 2, rows - margin - FEWEST_PEOPLE));
    return roundest(sorted[first], sorted[first + FEWEST_PEOPLE - 1]);
  };

  const runs = [
    0,
    sizes.length - 1,
    ...evenRuns(sizes, step),
    ...(shared.length <= SHARED_KNOTS ? shared : []),
  ];
  return [...new Set(runs.map(knotAt))].sort((a, b) => a - b);
}

/** A long tail reaches further. */
function reachOf(knots: readonly number[]): Pick<Bins, "low" | "high"> {
  if (knots.length < 2) return { low: -Number.MAX_VALUE, high: Number.MAX_VALUE };
  const [first, last] = [knots[0], knots[knots.length - 1]];
  const middle = (knots[knots.length >> 1] + knots[(knots.length - 1) >> 1]) / 2;
  const reach = (side: number, other: number) =>
    REACH * side * Math.min(Math.max(1, side / other), LONGEST_TAIL);
  return {
    low: first - reach(middle - first, last - middle),
    high: last + reach(last - middle, middle - first),
  };
}

/** How many knots are at most `value`. The search has no branch on the value, for a processor to guess wrong. */
function knotsUpTo(knots: Float64Array, value: number): number {
  let passed = 0;
  for (let left = knots.length; left > 0; left >>= 1) {
    const half = (left + 1) >> 1;
    passed += half * +(knots[passed + half - 1] <= value);
  }
  return passed;
}

/** Laid out as `Bins.counts` is, but exact. */
export function countByKnots(values: ArrayLike<number>, given: readonly number[]): number[] {
  const knots = new Float64Array(given);
  const counts = new Array<number>(2 * knots.length + 2).fill(0);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    const passed = knotsUpTo(knots, value);
    counts[
      Number.isNaN(value) ? counts.length - 1 : 2 * passed - +(passed > 0 && knots[passed - 1] === value)
    ]++;
  }
  return counts;
}

/** How many values pass a test that holds only for the first ones. */
function countWhile(sorted: Floats, test: (value: number) => boolean): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (test(sorted[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `countByKnots`, by a search among values that are in order. */
function countSorted(known: Floats, knots: readonly number[], rows: number): number[] {
  const ends = knots.flatMap((knot) => [
    countWhile(known, (value) => value < knot),
    countWhile(known, (value) => value <= knot),
  ]);
  ends.push(known.length, rows);
  return ends.map((end, cell) => end - (ends[cell - 1] ?? 0));
}

export function fitBins(values: Floats): Bins {
  const sorted = pickRows(values, orderOf(values));
  const known = sorted.subarray(
    0,
    countWhile(sorted, (value) => !Number.isNaN(value)),
  );
  const knots = knotsOf(known);
  return { knots, counts: countSorted(known, knots, values.length).map(coarse), ...reachOf(knots) };
}

/** 2.25 is a quarter of the way from knot 2 to knot 3. Past the ends it is the end, and a blank comes after them. */
export function positionOf(value: number, knots: Float64Array): number {
  if (Number.isNaN(value) || knots.length === 0) return knots.length;
  const next = knotsUpTo(knots, value);
  if (next === 0 || next === knots.length) return Math.max(0, next - 1);
  return next - 1 + (value - knots[next - 1]) / (knots[next] - knots[next - 1]);
}

/** The rows nearest each knot, and then the blanks. */
export function rowsByKnot({ knots, counts }: Bins): number[] {
  const beside = (cell: number) => counts[cell] / (cell === 0 || cell === 2 * knots.length ? 1 : 2);
  const near = knots.map((_, knot) => beside(2 * knot) + counts[2 * knot + 1] + beside(2 * knot + 2));
  return [...near, counts[counts.length - 1]];
}

/** Each knot's rank, mapped to a standard normal by Tukey's approximation, and centred. */
export function normalScores(bins: Bins): number[] {
  const rows = rowsByKnot(bins).slice(0, -1);
  const total = rows.reduce((all, own) => all + own, 1);
  let below = 0.5;
  const scores = rows.map((own, knot) => {
    const rank = (below + own / 2) / total;
    below += own;
    // Two values stand 2 apart however rare one is, so that a rare one stays of a moderate size.
    return rows.length === 2 ? 2 * knot : 4.91 * (rank ** 0.14 - (1 - rank) ** 0.14);
  });
  const mean = scores.reduce((sum, score, knot) => sum + score * rows[knot], 0) / Math.max(1, total - 1);
  return scores.map((score) => score - mean);
}
