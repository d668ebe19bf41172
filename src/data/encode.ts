// Applies an encoding to any graph that has its columns, or to one row.
import { InputError } from "../errors.ts";
import { type ColumnEncoding, type Encoding, type FeatureTable, type Scale, signedLog } from "./encoding.ts";
import { type Feature, UNKNOWN } from "./graph.ts";
import { checkLimit, LIMITS } from "./limits.ts";
import {
  cellText,
  cleanCell,
  isMissing,
  isMissingNumber,
  numberOf,
  provenMark,
  valueKey,
} from "./table/cells.ts";
import { isDate } from "./table/dates.ts";
import { ColumnNames } from "./table/names.ts";
import { counted, quoted } from "./wording.ts";

export interface Encoded {
  /** Row-major: rows × names.length. */
  readonly values: Float32Array;
  readonly names: string[];
  /** Categories that the encoding does not hold, counted by column. */
  readonly notes: string[];
}

type NumberEncoding = Extract<ColumnEncoding, { kind: "number" }>;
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
  return (row) => {
    let keys: string[] | undefined;
    let available: ColumnNames | undefined;
    const cellOf = (name: string) => {
      if (Object.hasOwn(row, name)) return row[name];
      keys ??= Object.keys(row);
      available ??= new ColumnNames("The row", keys);
      return row[keys[available.require(name, `${NEEDED_BY_MODEL} Give null for a missing value.`)]];
    };

    const values = new Float32Array(names.length);
    const notes: string[] = [];
    let at = 0;
    encoding.columns.forEach((column, index) => {
      const cell = cellOf(column.name);
      if (column.kind === "number") values[at] = scaled(cellNumber("The row", column, cell), column.scale);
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

const widthOf = (column: ColumnEncoding) => (column.kind === "number" ? 1 : column.indicators.length);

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

/** Beside a model that was trained on plain numbers, `31%` could mean 31 or 0.31. */
function checkPercent(place: string, { name, percent }: NumberEncoding): void {
  if (percent) return;
  throw new InputError(
    `${place}: column ${quoted(name)} holds percent signs, and in training it had none. Write it as it was written then.`,
  );
}

function cellNumber(place: string, column: NumberEncoding, cell: unknown): number {
  if (typeof cell === "number" && Number.isFinite(Math.fround(cell))) return Math.fround(cell);
  const text = cleanCell(cellText(cell));
  const mark = provenMark(text) ?? (text.includes(",") && !isDate(text) ? undefined : ".");
  const value = mark ? Math.fround(numberOf(text, mark)) : Number.NaN;
  if (Number.isFinite(value) && text.includes("%")) checkPercent(place, column);
  if (Number.isFinite(value) || isMissingNumber(text)) return value;
  throw new InputError(
    `${place}: column ${quoted(column.name)} holds ${quoted(text)}, but the model was trained on numbers there. ` +
      "Give a plain number such as 1234.5, or leave it empty.",
  );
}

function asNumbers(place: string, feature: Feature, column: NumberEncoding): Float32Array {
  if (feature.kind === "number" && feature.percent) checkPercent(place, column);
  if (feature.kind === "number") return feature.values;
  const numbers = feature.names.map((name) => cellNumber(place, column, name));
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
