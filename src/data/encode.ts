// Applies an encoding to any table that has its columns.
import { recoded, UNKNOWN } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import { ColumnNames, checkLimit, LIMITS, numberOf, valueKey } from "../io/index.ts";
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
import { numbersOfCategories } from "./features.ts";

export interface Encoded {
  /** Row-major: rows × names.length. */
  readonly values: Float32Array;
  readonly names: string[];
  /** Categories that the encoding does not hold, counted by column. */
  readonly notes: string[];
}

export type Encodable = Omit<FeatureTable, "schema">;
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
export const encode = (table: Encodable, encoding: Encoding) => encoder(encoding)(table);

/** Prepares `encode` for many tables, as when applicants arrive singly. */
export function encoder(encoding: Encoding): (table: Encodable) => Encoded {
  const { columns } = encoding;
  const names = encodedNames(encoding);
  const width = names.length;
  const slots = columns.map(slotsOf);

  return (table) => {
    const { name, nodeCount } = table;
    checkLimit(`${name}, once encoded,`, nodeCount * width, LIMITS.cells, "cells", "Drop columns.");
    const notes: string[] = [];
    const writers = featuresOf(table, columns).map((feature, index) => {
      const column = columns[index];
      if (column.kind === "number") return numberWriter(asNumbers(name, feature, column), column.scale);
      const rowSlots = asSlots(feature, slots[index]);
      const unseen = rowSlots.reduce((count, slot) => count + Number(slot === UNSEEN), 0);
      if (unseen > 0) notes.push(unseenNote(column, unseen));
      return categoryWriter(rowSlots, column);
    });

    // A band of rows stays in the cache while each column writes its part.
    const values = new Float32Array(nodeCount * width);
    const band = Math.max(16, Math.floor(32_768 / width));
    for (let first = 0; first < nodeCount; first += band) {
      let at = first * width;
      writers.forEach((write, index) => {
        write(values, at, width, first, Math.min(first + band, nodeCount));
        at += widthOf(columns[index]);
      });
    }
    return { values, names, notes };
  };
}

function featuresOf(table: Encodable, columns: readonly ColumnEncoding[]): Feature[] {
  const features = [...table.features, ...table.sensitiveFeatures];
  const available = ColumnNames.of(table.name, features);
  return columns.map(({ name }, index) =>
    features[index]?.name === name ? features[index] : features[available.require(name, NEEDED_BY_MODEL)],
  );
}

const unseenNote = ({ name }: ColumnEncoding, rows: number) =>
  `Column ${quoted(name)}: ${counted(rows, "row")} with a category unseen or too rare in training, read as missing.`;

function scaled(value: number, { log, centre, factor, missing }: Scale): number {
  return Number.isNaN(value) ? missing : ((log ? signedLog(value) : value) - centre) * factor;
}

function numberWriter(numbers: NumberFeature["values"], scale: Scale): Writer {
  return (values, start, width, first, last) => {
    for (let row = first, at = start; row < last; row++, at += width)
      values[at] = scaled(Math.fround(numbers[row]), scale);
  };
}

function categoryWriter(slots: Int32Array, { indicators }: CategoryEncoding): Writer {
  return (values, start, width, first, last) => {
    for (let row = first, at = start; row < last; row++, at += width) {
      const slot = slots[row];
      const known = slot !== UNKNOWN && slot !== UNSEEN;
      for (let index = 0; index < indicators.length; index++) {
        values[at + index] = scaled(known ? Number(index === slot) : Number.NaN, indicators[index].scale);
      }
    }
  };
}

/** A graph that was loaded without the model's help holds yes and no, or numbers among words, as categories. */
function asNumbers(place: string, feature: Feature, column: NumberEncoding): NumberFeature["values"] {
  const numbers = feature.kind === "number" ? feature : numbersOfCategories(place, feature, column.notation);
  const difference = differenceFromTraining(numbers, column);
  if (!difference) return numbers.values;
  throw new InputError(`${place}: column ${quoted(column.name)} ${difference}`);
}

function differenceFromTraining(now: NumberFeature, then: NumberEncoding): string | undefined {
  const remedy = "Write it as it was written then.";
  // Beside a model that was trained on plain numbers, 31% could mean 31 or 0.31.
  if (now.percent && !then.percent) return `holds percent signs, and in training it had none. ${remedy}`;
  // A spreadsheet counts days from 1900, a program counts milliseconds, and a model counts days from 1970.
  if (now.notation?.dated !== then.notation?.dated && now.values.some(Number.isFinite)) {
    return now.notation?.dated
      ? `holds dates, and in training it held numbers. ${remedy}`
      : `holds numbers, and in training it held dates, such as 2024-01-31. ${remedy}`;
  }
  if (!now.notation?.guessed || then.notation?.decimal !== "," || !then.notation.grouped) return undefined;
  return (
    "was read with decimal points, and in training its points stood between thousands. " +
    `Load it with ${option("decimal")}, or give the model the table itself.`
  );
}

/** The position of each category's indicator, by the category's key. */
function slotsOf(column: ColumnEncoding): Map<string, number> {
  if (column.kind === "number") return new Map();
  const slots = new Map(column.indicators.map(({ category }, slot) => [valueKey(category), slot]));
  return column.baseline === undefined ? slots : slots.set(valueKey(column.baseline), BASELINE);
}

function asSlots(feature: Feature, slots: Map<string, number>): Int32Array {
  if (feature.kind === "category") {
    const byCode = feature.names.map((name) => slots.get(valueKey(name)) ?? UNSEEN);
    return recoded(feature.codes, byCode);
  }
  // A table loaded without the model's help, in which all of this column's values look like numbers.
  const byValue = new Map<number, number>();
  for (const [key, slot] of slots) {
    const value = Math.fround(numberOf(key, "."));
    byValue.set(value, byValue.has(value) ? UNSEEN : slot);
  }
  return Int32Array.from(feature.values, (value) =>
    Number.isNaN(value) ? UNKNOWN : (byValue.get(Math.fround(value)) ?? UNSEEN),
  );
}
