// Applies an encoding to any table that has its columns. This is the one path from a cell to a feature.

import { pickRows, recoded, UNKNOWN } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import { atOnce, ColumnNames, numberOf, type Steps, valueKey } from "../io/index.ts";
import type { Floats } from "../sorting.ts";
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

/** The rows from `first` to `end`, whose cells go into `cells` from `at` on, `stride` apart. */
interface Stretch {
  readonly first: number;
  readonly end: number;
  readonly cells: Float32Array;
  readonly at: number;
  readonly stride: number;
}

/** Gives a function that writes a stretch of the column, and adds the rows that it did not know to `unknown`. */
type Writer = (feature: Feature, place: string, unknown: number[]) => (stretch: Stretch) => void;

/** Rows are written in blocks of about this many numbers, which stay in the cache while each column is filled in. */
const BLOCK_SIZE = 2 ** 17;

const UNSEEN = -2;
export const NEEDED_BY_MODEL = "The model was trained with it.";

/** Columns are found by name. An unseen category, or a value far beyond those of training, counts as a blank. */
export const encode = (table: Encodable, encoding: Encoding) => encoder(encoding)(table);

/** Prepares `encode` for many tables, as when applicants arrive singly. */
export function encoder(encoding: Encoding): (table: Encodable) => Encoded {
  const stepsFor = steppedEncoder(encoding);
  return (table) => atOnce(stepsFor(table));
}

/** `encoder`, in steps. */
export function steppedEncoder({ columns, scaling }: Encoding): (table: Encodable) => Steps<Encoded> {
  const stride = PER_CELL * columns.length;
  const writers = columns.map((column) =>
    column.kind === "number" ? numberWriter(column, scaling) : categoryWriter(column),
  );
  return function* (table) {
    const cells = new Float32Array(table.nodeCount * stride);
    const unknowns = columns.map((): number[] => []);
    const writes: ReturnType<Writer>[] = [];
    for (const [index, feature] of featuresOf(table, columns).entries()) {
      yield;
      writes.push(writers[index](feature, table.name, unknowns[index]));
    }
    const blockRows = Math.ceil(BLOCK_SIZE / stride);
    for (let first = 0; first < table.nodeCount; first += blockRows) {
      yield;
      const end = Math.min(first + blockRows, table.nodeCount);
      for (let index = 0; index < writes.length; index++)
        writes[index]({ first, end, cells, at: first * stride + PER_CELL * index, stride });
    }

    const notes: string[] = [];
    const far = new Map<number, string[]>();
    for (const [index, unknown] of unknowns.entries()) {
      const column = columns[index];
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

/** What the loop over a column's numbers reads, all in doubles, so that it is the same for every column. */
function rulerOf({ bins, scale }: NumberEncoding, scaling: Scaling) {
  return {
    knots: new Float64Array(bins?.knots ?? []),
    // The last knot needs a next score, of which it takes nothing.
    scores: bins && scaling === "rank" ? Float64Array.of(...normalScores(bins), 0) : undefined,
    limits: Float64Array.of(
      bins?.low ?? -Infinity,
      bins?.high ?? Infinity,
      scaling === "none" ? Infinity : FAR_SCALED,
    ),
    clamps: bins?.clamps ?? false,
    scale,
  };
}

function writeNumbers(ruler: ReturnType<typeof rulerOf>, values: Floats, stretch: Stretch, far: number[]) {
  const { knots, scores, limits, clamps, scale } = ruler;
  const { cells, stride, end } = stretch;
  for (let row = stretch.first, at = stretch.at; row < end; row++, at += stride) {
    const value = values[row];
    const isFar = value < limits[0] || value > limits[1];
    const position = isFar && !clamps ? knots.length : positionOf(value, knots);
    const knot = position | 0;
    let score = Math.fround(value);
    if (scores)
      score =
        knot === knots.length
          ? Number.NaN
          : scores[knot] + (position - knot) * (scores[knot + 1] - scores[knot]);
    cells[at] = scaled(score, scale);
    cells[at + 1] = position;
    if (isFar || Math.abs(cells[at]) > limits[2]) far.push(row);
  }
}

function numberWriter(column: NumberEncoding, scaling: Scaling): Writer {
  const ruler = rulerOf(column, scaling);
  return (feature, place, far) => {
    const values = asNumbers(place, feature, column);
    return (stretch) => writeNumbers(ruler, values, stretch, far);
  };
}

function writeSlots(slots: Int32Array, blank: number, stretch: Stretch, unseen: number[]): void {
  const { cells, stride, end } = stretch;
  for (let row = stretch.first, at = stretch.at; row < end; row++, at += stride) {
    cells[at] = cells[at + 1] = slots[row] < 0 ? blank : slots[row];
    if (slots[row] === UNSEEN) unseen.push(row);
  }
}

function categoryWriter(column: CategoryEncoding): Writer {
  const slotsOf = slotFinder(column);
  const blank = categoriesIn(column).length;
  return (feature, _, unseen) => {
    const slots = slotsOf(feature);
    return (stretch) => writeSlots(slots, blank, stretch, unseen);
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
