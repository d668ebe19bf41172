// Applies an encoding to any table that has its columns. This is the one path from a cell to a feature.

import { pickRows, recoded, UNKNOWN } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import { atOnce, ColumnNames, numberOf, type Steps, valueKey } from "../io/index.ts";
import { counted, quoted } from "../wording.ts";
import { normalScores, positionOf } from "./bins.ts";
import {
  type CategoryEncoding,
  type ColumnEncoding,
  categoriesIn,
  type Encoding,
  type NumberEncoding,
} from "./encoding.ts";
import type { Feature, FeatureTable, NumberFeature } from "./feature-table.ts";
import { numbersOfCategories } from "./features.ts";
import { LEAST_DEVIATION, type Scaling, scaled } from "./scale.ts";

/** A cell becomes two numbers: its scaled value (for a category, its position again), and its position. */
export const PER_CELL = 2;

export interface Encoded {
  /** Rows × columns × PER_CELL. */
  readonly cells: Float32Array;
  /** What the encoding did not know, counted by column. */
  readonly notes: string[];
  /** For each row that has some, the columns whose value lay far beyond all that training saw. */
  readonly far: Map<number, string[]>;
}

export type Encodable = Omit<FeatureTable, "schema">;

/** Writes one column of `cells`, from `at` on and `stride` apart. Returns the rows that it did not know. */
type Writer = (feature: Feature, place: string, cells: Float32Array, at: number, stride: number) => number[];

const UNSEEN = -2;
export const NEEDED_BY_MODEL = "The model was trained with it.";

/** Columns are found by name. An unseen category, or a value far beyond those of training, counts as a blank. */
export const encode = (table: Encodable, encoding: Encoding) => encoder(encoding)(table);

/** Prepares `encode` for many tables, as when applicants arrive singly. */
export function encoder(encoding: Encoding): (table: Encodable) => Encoded {
  const stepsFor = columnEncoder(encoding);
  return (table) => atOnce(stepsFor(table));
}

/** `encoder`, a column at a time. */
export function columnEncoder({ columns, scaling }: Encoding): (table: Encodable) => Steps<Encoded> {
  const stride = PER_CELL * columns.length;
  const writers = columns.map((column) =>
    column.kind === "number" ? numberWriter(column, scaling) : categoryWriter(column),
  );
  return function* (table) {
    const cells = new Float32Array(table.nodeCount * stride);
    const notes: string[] = [];
    const far = new Map<number, string[]>();
    for (const [index, feature] of featuresOf(table, columns).entries()) {
      yield;
      const column = columns[index];
      const unknown = writers[index](feature, table.name, cells, PER_CELL * index, stride);
      if (unknown.length === 0) continue;
      notes.push(
        `Column ${quoted(column.name)}: ${counted(unknown.length, "row")} with ${fateOf(column, scaling)}.`,
      );
      if (column.kind === "number")
        for (const row of unknown) far.set(row, [...(far.get(row) ?? []), column.name]);
    }
    return { cells, notes, far };
  };
}

/** Returns a function that encodes some of a table's rows. Its `far` and its notes count among those. */
export function rowEncoder(table: Encodable, encoding: Encoding): (rows: Int32Array) => Encoded {
  const encodeTable = encoder(encoding);
  const whole = featuresOf(table, encoding.columns);
  return (rows) => {
    const features = whole.map((feature) =>
      feature.kind === "number"
        ? { ...feature, values: pickRows(feature.values, rows) }
        : { ...feature, codes: pickRows(feature.codes, rows) },
    );
    return encodeTable({ name: table.name, nodeCount: rows.length, features, sensitiveFeatures: [] });
  };
}

function fateOf(column: ColumnEncoding, scaling: Scaling): string {
  if (column.kind === "category") return "a category unseen or too rare in training, read as missing";
  const fate = column.bins?.clamps ? "read as the nearest that it had" : "read as missing";
  return `a value far outside the range of training${scaling === "rank" ? `, ${fate}` : ""}. Check the unit`;
}

export function featuresOf(table: Encodable, columns: readonly ColumnEncoding[]): Feature[] {
  const features = [...table.features, ...table.sensitiveFeatures];
  const available = ColumnNames.of(table.name, features);
  return columns.map(({ name }, index) =>
    features[index]?.name === name ? features[index] : features[available.require(name, NEEDED_BY_MODEL)],
  );
}

/** No value of training is scaled to more than 1 / LEAST_DEVIATION. */
const FAR_SCALED = 2 / LEAST_DEVIATION;

function numberWriter(column: NumberEncoding, scaling: Scaling): Writer {
  const { scale, bins } = column;
  // Typed arrays keep the loop below the same for whole numbers and for fractions.
  const knots = new Float64Array(bins?.knots ?? []);
  const { low = -Infinity, high = Infinity, clamps = false } = bins ?? {};
  // The last knot needs a next score, of which it takes nothing.
  const scores = bins && scaling === "rank" ? Float64Array.of(...normalScores(bins), 0) : undefined;
  const scoreAt = (own: Float64Array, position: number) => {
    const knot = Math.floor(position);
    return knot === knots.length ? Number.NaN : own[knot] + (position - knot) * (own[knot + 1] - own[knot]);
  };
  return (feature, place, cells, start, stride) => {
    const values = asNumbers(place, feature, column);
    const far: number[] = [];
    for (let row = 0, at = start; row < values.length; row++, at += stride) {
      const value = values[row];
      const isFar = value < low || value > high;
      const position = isFar && !clamps ? knots.length : positionOf(value, knots);
      cells[at] = scaled(scores ? scoreAt(scores, position) : Math.fround(value), scale);
      cells[at + 1] = position;
      if (isFar || (scaling !== "none" && Math.abs(cells[at]) > FAR_SCALED)) far.push(row);
    }
    return far;
  };
}

function categoryWriter(column: CategoryEncoding): Writer {
  const slotsOf = slotFinder(column);
  const blank = categoriesIn(column).length;
  return (feature, _, cells, start, stride) => {
    const slots = slotsOf(feature);
    const unseen: number[] = [];
    for (let row = 0, at = start; row < slots.length; row++, at += stride) {
      cells[at] = cells[at + 1] = slots[row] < 0 ? blank : slots[row];
      if (slots[row] === UNSEEN) unseen.push(row);
    }
    return unseen;
  };
}

/** A graph that was loaded without the model's help holds yes and no, or numbers among words, as categories. */
export function asNumbers(place: string, feature: Feature, column: NumberEncoding): NumberFeature["values"] {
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

/** Gives each row's position among the column's categories, or a negative number. */
export function slotFinder(column: CategoryEncoding): (feature: Feature) => Int32Array {
  const categories = categoriesIn(column);
  // The exact spelling comes last, and so wins: "250.1" and "250.10" may be two codes.
  const slots = new Map(
    [categories.map((name) => valueKey(name)), categories].flatMap((keys) =>
      keys.map((key, slot) => [key, slot] as const),
    ),
  );
  return (feature) => asSlots(feature, slots);
}

function asSlots(feature: Feature, slots: Map<string, number>): Int32Array {
  if (feature.kind === "category") {
    const byCode = feature.names.map((name) => slots.get(name) ?? slots.get(valueKey(name)) ?? UNSEEN);
    return recoded(feature.codes, byCode);
  }
  // A table loaded without the model's help, in which all of this column's values look like numbers.
  const byValue = new Map<number, number>();
  for (const [key, slot] of slots) {
    const value = Math.fround(numberOf(key, "."));
    byValue.set(value, (byValue.get(value) ?? slot) === slot ? slot : UNSEEN);
  }
  return Int32Array.from(feature.values, (value) =>
    Number.isNaN(value) ? UNKNOWN : (byValue.get(Math.fround(value)) ?? UNSEEN),
  );
}
