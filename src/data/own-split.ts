// Reads the user's own split: from a column that names each row's part, or from a column of dates.

import { UNKNOWN } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import { cellError, columnOf, featureNumbersOf, type Table, textError } from "../io/index.ts";
import { counted } from "../wording.ts";
import { placeOf } from "./cuts.ts";
import type { Schema } from "./feature-table.ts";
import { type Graph, type Labels, SPLIT_NAMES, type Split } from "./graph.ts";

/** In the order of SPLIT_NAMES. */
const SPLIT_WORDS = [
  /^train(ing)?$/i,
  /^(val|valid|validation|dev)$/i,
  /^test(ing)?$/i,
  /^(|none|unused|unlabell?ed|na|null|nan)$/i,
];
const [TRAIN, VAL, TEST, , UNLABELLED] = SPLIT_NAMES.keys();

type OwnSplit = Pick<Graph, "split" | "later" | "final">;

/** For a `final` model, the rows that would have tested it train it. */
export function ownSplit(table: Table, schema: Schema, labels: Labels | undefined, final = false): OwnSplit {
  if (schema.splitBy !== undefined) return splitByDate(table, schema.splitBy, labels, final);
  if (schema.split === undefined) return final ? { final } : {};

  const split = splitOf(table, schema.split, labels).map((part) => (final && part === TEST ? TRAIN : part));
  const empty = [TRAIN, VAL].find((part) => !split.includes(part));
  if (labels && empty !== undefined) {
    throw new InputError(
      `${placeOf(table, schema.split)} marks no labelled row as ${SPLIT_NAMES[empty]}. It needs train and val rows.`,
    );
  }
  return split.includes(TEST) ? { split } : { split, final: true };
}

/** A row with no label is unlabelled, whatever its cell says. */
export function splitOf(table: Table, name: string, labels?: Labels): Split {
  const column = columnOf(table, name);
  const parts = column.texts.map((text, code) => {
    const part = SPLIT_WORDS.findIndex((words) => words.test(text));
    if (part >= 0) return part;
    throw textError(table, column, code, "is no split. Use train, val or test, or leave it empty.");
  });
  return new Uint8Array(table.rowCount).map((_, row) =>
    labels?.codes[row] === UNKNOWN ? UNLABELLED : parts[column.codes?.[row] ?? 0],
  );
}

/** The earliest half of the labelled rows trains, the next quarter validates and the latest tests. */
function splitByDate(table: Table, name: string, labels: Labels | undefined, final: boolean): OwnSplit {
  const column = columnOf(table, name);
  const remedy = `${option("splitBy")} needs a date, such as 2024-01-31, or a number in every row.`;
  const dates = featureNumbersOf(table, column, remedy);
  const blank = dates.findIndex(Number.isNaN);
  if (blank >= 0) throw cellError(table, column, blank, `the date is missing. ${remedy}`);

  const isLabelled = (row: number) => labels?.codes[row] !== UNKNOWN;
  const sorted = new Float64Array(dates).filter((_, row) => isLabelled(row)).sort();
  const [lastTrain, lastVal = Number.POSITIVE_INFINITY] = lastDates(
    placeOf(table, name),
    sorted,
    final ? [0.75] : [0.5, 0.75],
  );
  const partOf = (date: number) => (date <= lastTrain ? TRAIN : date <= lastVal ? VAL : TEST);
  const split = new Uint8Array(dates.length).map((_, row) =>
    isLabelled(row) ? partOf(dates[row]) : UNLABELLED,
  );
  return final ? { split, final } : { split, later: split.map((_, row) => Number(dates[row] > lastVal)) };
}

/** For each share, the date up to which the rows come nearest to it. Each part gets at least one date. */
function lastDates(place: string, sorted: Float64Array, shares: readonly number[]): number[] {
  const ends = new Int32Array(sorted.length - 1)
    .map((_, at) => at + 1)
    .filter((end) => sorted[end] > sorted[end - 1]);
  if (ends.length < shares.length) {
    throw new InputError(
      `${place} has ${counted(ends.length + 1, "different date")}, and the split needs ${shares.length + 1}. Use a finer one, or leave out ${option("splitBy")}.`,
    );
  }
  let first = 0;
  return shares.map((share, part) => {
    const miss = (at: number) => Math.abs(ends[at] - share * sorted.length);
    const last = ends.length - shares.length + part;
    while (first < last && miss(first + 1) < miss(first)) first++;
    return sorted[ends[first++] - 1];
  });
}
