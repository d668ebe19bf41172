// Applies an encoding to any graph that has its columns, or to one row.

import { UNKNOWN } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import {
  ColumnNames,
  cellText,
  checkLimit,
  cleanCell,
  isMissing,
  LIMITS,
  numberOf,
  valueKey,
} from "../io/index.ts";
import { counted, quoted } from "../wording.ts";
import {
  type ColumnEncoding,
  type Encoding,
  type NumberEncoding,
  type Scale,
  signedLog,
  widthOf,
} from "./encoding.ts";
import type { Feature, FeatureTable, NumberFeature } from "./feature-table.ts";
import { cellNumber, checkDated, checkPercent, marksOfRow } from "./row-numbers.ts";

export interface Encoded {
  /** Row-major: rows × names.length. */
  readonly values: Float32Array;
  readonly names: string[];
  /** Categories that the encoding does not hold, counted by column. */
  readonly notes: string[];
}

type CategoryEncoding = Extract<ColumnEncoding, { kind: "category" }>;

/** Writes rows [first, last) of one column, starting at `values[at]` and moving `width` per row. */
type Writer = (values: Float32Array, at: number, width: number, first: number, last: number) => void;

const UNSEEN = -2;
const BASELINE = -3;
export const NEEDED_BY_MODEL = "The model was trained with it.";

/** One per number column, and `column=category` per indicator. */
export function encodedNames({ columns }: Encoding): string[] {
  return columns.flatMap((column) =>
    column.kind === "number"
      ? column.name
      : column.indicators.map(({ category }) => `${column.name}=${category}`),
  );
}

/** The positions, among the encoded features, of those that come from a sensitive column. */
export function sensitivePositions({ columns, sensitive = [] }: Encoding): number[] {
  const sources = columns.flatMap((column) => new Array<string>(widthOf(column)).fill(column.name));
  return sources.flatMap((name, position) => (sensitive.includes(name) ? [position] : []));
}

/** Columns are found by name. A missing cell or an unseen category gets the training mean. */
export function encode(graph: FeatureTable, encoding: Encoding): Encoded {
  const names = encodedNames(encoding);
  const width = names.length;
  checkLimit(`${graph.name}, once encoded,`, graph.nodeCount * width, LIMITS.cells, "cells", "Drop columns.");

  const features = [...graph.features, ...graph.sensitiveFeatures];
  const available = new ColumnNames(
    graph.name,
    features.map(({ name }) => name),
  );
  const notes: string[] = [];
  const writers = encoding.columns.map((column) => {
    const feature = features[available.require(column.name, NEEDED_BY_MODEL)];
    if (column.kind === "number") return numberWriter(asNumbers(graph.name, feature, column), column.scale);
    const slots = asSlots(feature, column);
    const unseen = slots.reduce((count, slot) => count + Number(slot === UNSEEN), 0);
    if (unseen > 0) notes.push(unseenNote(column, unseen));
    return categoryWriter(slots, column);
  });

  // A band of rows stays in the cache while each column writes its part.
  const values = new Float32Array(graph.nodeCount * width);
  const band = Math.max(16, Math.floor(32_768 / width));
  for (let first = 0; first < graph.nodeCount; first += band) {
    let at = first * width;
    writers.forEach((write, index) => {
      write(values, at, width, first, Math.min(first + band, graph.nodeCount));
      at += widthOf(encoding.columns[index]);
    });
  }
  return { values, names, notes };
}

/** Prepares `encode` for one row object at a time, as when applicants arrive singly. */
export function rowEncoder(encoding: Encoding): (row: Readonly<Record<string, unknown>>) => Encoded {
  const names = encodedNames(encoding);
  const finders = encoding.columns.map((column) =>
    column.kind === "category" ? slotFinder(column) : undefined,
  );
  const numbers = encoding.columns.filter((column) => column.kind === "number");
  return (row) => {
    let marks: ReturnType<typeof marksOfRow> | undefined;
    let keys: string[] | undefined;
    let available: ColumnNames | undefined;
    const cellOf = (name: string) => {
      if (Object.hasOwn(row, name)) return row[name];
      keys ??= Object.keys(row);
      available ??= new ColumnNames("The row", keys);
      return row[keys[available.require(name, `${NEEDED_BY_MODEL} Give null for a missing value.`)]];
    };

    const markOf = (column: NumberEncoding) => {
      marks ??= marksOfRow(numbers, cellOf);
      return marks(column);
    };

    const values = new Float32Array(names.length);
    const notes: string[] = [];
    let at = 0;
    encoding.columns.forEach((column, index) => {
      const cell = cellOf(column.name);
      if (column.kind === "number")
        values[at] = scaled(
          cellNumber("The row", column, cell, () => markOf(column)),
          column.scale,
        );
      else {
        const slot = finders[index]?.(cleanCell(cellText(cell))) ?? UNKNOWN;
        if (slot === UNSEEN) notes.push(unseenNote(column, 1));
        writeSlot(values, at, slot, column);
      }
      at += widthOf(column);
    });
    return { values, names, notes };
  };
}

const unseenNote = ({ name }: ColumnEncoding, rows: number) =>
  `Column ${quoted(name)}: ${counted(rows, "row")} with a category unseen or too rare in training, read as missing.`;

function scaled(value: number, { log, centre, factor, missing }: Scale): number {
  return Number.isNaN(value) ? missing : ((log ? signedLog(value) : value) - centre) * factor;
}

function writeSlot(values: Float32Array, at: number, slot: number, { indicators }: CategoryEncoding): void {
  const known = slot !== UNKNOWN && slot !== UNSEEN;
  for (let index = 0; index < indicators.length; index++) {
    values[at + index] = scaled(known ? Number(index === slot) : Number.NaN, indicators[index].scale);
  }
}

function numberWriter(numbers: Float32Array, scale: Scale): Writer {
  return (values, start, width, first, last) => {
    for (let row = first, at = start; row < last; row++, at += width)
      values[at] = scaled(numbers[row], scale);
  };
}

function categoryWriter(slots: Int32Array, column: CategoryEncoding): Writer {
  return (values, start, width, first, last) => {
    for (let row = first, at = start; row < last; row++, at += width)
      writeSlot(values, at, slots[row], column);
  };
}

/** For a graph that was loaded without the model's help. */
function checkReadAlike(
  place: string,
  { values, percent, notation }: NumberFeature,
  column: NumberEncoding,
): void {
  if (percent) checkPercent(place, column);
  if (values.some(Number.isFinite)) checkDated(place, column, notation?.dated ?? false);
  if (notation?.guessed && column.notation?.decimal === "," && column.notation.grouped) {
    throw new InputError(
      `${place}: the points in column ${quoted(column.name)} were read as decimal points, and in training they ` +
        `stood between thousands. Load it with ${option("decimal")}, or give the model the table itself.`,
    );
  }
}

function asNumbers(place: string, feature: Feature, column: NumberEncoding): Float32Array {
  if (feature.kind === "number") {
    checkReadAlike(place, feature, column);
    return feature.values;
  }
  const numbers = feature.names.map((name) =>
    cellNumber(place, column, name, () => (name.includes(",") ? undefined : ".")),
  );
  return Float32Array.from(feature.codes, (code) => numbers[code] ?? Number.NaN);
}

/** Pairs each category with its indicator's position. */
function slotsOf({ baseline, indicators }: CategoryEncoding): [key: string, slot: number][] {
  const slots = indicators.map(({ category }, slot): [string, number] => [valueKey(category), slot]);
  return baseline === undefined ? slots : [...slots, [valueKey(baseline), BASELINE]];
}

function slotFinder(column: CategoryEncoding): (text: string) => number {
  const slots = new Map(slotsOf(column));
  return (text) => (isMissing(text) ? UNKNOWN : (slots.get(valueKey(text)) ?? UNSEEN));
}

function asSlots(feature: Feature, column: CategoryEncoding): Int32Array {
  if (feature.kind === "category") {
    const slots = feature.names.map(slotFinder(column));
    return feature.codes.map((code) => slots[code] ?? UNKNOWN);
  }
  // A table loaded without the model's help, in which all of this column's values look like numbers.
  const slots = new Map<number, number>();
  for (const [key, slot] of slotsOf(column)) {
    const value = Math.fround(numberOf(key, "."));
    slots.set(value, slots.has(value) ? UNSEEN : slot);
  }
  return Int32Array.from(feature.values, (value) =>
    Number.isNaN(value) ? UNKNOWN : (slots.get(value) ?? UNSEEN),
  );
}
