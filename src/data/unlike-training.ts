// Refuses rows on which a model could only guess: one with nothing to read, or a batch in other units.

import { sum, tally } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import { listed } from "../wording.ts";
import { countByKnots } from "./bins.ts";
import { asNumbers, type Encodable, featuresOf, PER_CELL, slotFinder } from "./encode.ts";
import { type ColumnEncoding, categoriesIn, type Encoding, encodesTicks } from "./encoding.ts";
import type { Feature } from "./feature-table.ts";
import { FEWEST_PEOPLE } from "./id-columns.ts";

/** Fewer odd rows may be odd people, and each is marked by itself. */
const LEAST_ODD_ROWS = 50;
const NEARLY_ALL = 0.9;
const ALMOST_NOTHING = 0.05;

/** A column's rows in training and now, cell by cell. The last cell holds blanks and unknown categories. */
export interface Histograms {
  readonly before: readonly number[];
  readonly now: readonly number[];
}

/** Undefined for a model of format 1, which kept no counts. */
export function histogramsOf(
  place: string,
  feature: Feature,
  column: ColumnEncoding,
): Histograms | undefined {
  if (column.kind === "number") {
    const { bins } = column;
    return bins && { before: bins.counts, now: countByKnots(asNumbers(place, feature, column), bins.knots) };
  }
  const known = tally({ names: categoriesIn(column), codes: slotFinder(column)(feature) });
  const rows = feature.kind === "number" ? feature.values.length : feature.codes.length;
  return column.counts && { before: column.counts, now: [...known, rows - sum(known)] };
}

function liesElsewhere({ before, now }: Histograms, isValue: (cell: number) => boolean): boolean {
  // The commonest value is often a zero, which stays a zero in any unit.
  const commonest = before.indexOf(Math.max(...before));
  // Counts of a few people are saved as 0, so a small rest says nothing of where its values lie.
  const isSetAside = isValue(commonest) && sum(before) - before[commonest] >= 2 * FEWEST_PEOPLE;
  const cells = [...before.keys()].filter((cell) => !(cell === commonest && isSetAside));
  const total = (counts: readonly number[]) => sum(cells.map((cell) => counts[cell]));
  const lift = (cell: number) => now[cell] / (before[cell] + 1);
  const odd = cells.filter((cell) => !isValue(cell) || before[cell] === 0).sort((a, b) => lift(b) - lift(a));
  let [rows, room] = [0, ALMOST_NOTHING * total(before)];
  for (const cell of odd) {
    room -= before[cell];
    if (room < 0) break;
    rows += now[cell];
  }
  return rows >= Math.max(LEAST_ODD_ROWS, NEARLY_ALL * total(now));
}

export function checkNoShift(table: Encodable, { columns }: Encoding): void {
  if (table.nodeCount < LEAST_ODD_ROWS) return;
  const features = featuresOf(table, columns);
  const shifted = columns.filter((column, index) => {
    const histograms = histogramsOf(table.name, features[index], column);
    const isValue = (cell: number) =>
      cell < (histograms?.before.length ?? 0) - 1 && (column.kind === "category" || cell % 2 === 1);
    return histograms && liesElsewhere(histograms, isValue);
  });
  if (shifted.length === 0) return;
  throw new InputError(
    `${table.name}: nearly all of ${listed(shifted.map(({ name }) => name))} lies where training had almost nothing. ` +
      `Check the units and the spelling. If a column only tells the time, as a date or a counter does, train again with it in ${option("drop")}. ` +
      `If the rows really are so, set ${option("acceptShift", true)}.`,
  );
}

/** The first row in which every cell is blank or unknown, or -1. A table of tick boxes alone has no such row. */
export function firstEmptyRow(
  cells: Float32Array,
  { columns, scaling }: Encoding,
  isLinked: (row: number) => boolean,
) {
  if (scaling !== "rank" || columns.every(encodesTicks)) return -1;
  const blanks = columns.map(
    (column) => (column.kind === "number" ? column.bins?.knots : categoriesIn(column))?.length,
  );
  if (blanks.every((blank) => blank === 0)) return -1;
  const stride = PER_CELL * columns.length;
  for (let row = 0; row * stride < cells.length; row++) {
    let index = 0;
    while (index < blanks.length && cells[row * stride + PER_CELL * index + 1] === blanks[index]) index++;
    if (index === blanks.length && !isLinked(row)) return row;
  }
  return -1;
}
