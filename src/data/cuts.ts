// Cuts a numeric label or sensitive column into ranges, and tells which columns need it.

import { type Categories, recoded, UNKNOWN } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import { type Column, nameKey, numbersOf, type Table, truthOf, valueKey } from "../io/index.ts";
import { quoted } from "../wording.ts";

/** A numeric column with more values than this is a quantity, unless it is declared categorical. */
export const MOST_CODES = 20;

export const placeOf = (table: Table, name: string) => `${table.name}, column ${quoted(name)}`;
export const isNumeric = ({ names }: Categories) => names.every((name) => Number.isFinite(Number(name)));
export const isAmong = (column: Pick<Column, "name">, names: readonly string[] = []) =>
  names.some((name) => nameKey(name) === nameKey(column.name));

/** Equal for two spellings of a class: `1`, `1.0`, `yes` and `True`. */
export function classKey(text: string): string {
  const truth = truthOf(text.trim());
  return Number.isNaN(truth) ? valueKey(text.trim()) : String(truth);
}

/** Reads `age=25`, `age=60`. A bare number continues the column before it, as in `age=25,60`. */
export function parseCuts(cuts: readonly string[] = []): { column: string; value: number }[] {
  let column = "";
  return cuts.map((cut) => {
    const equals = cut.lastIndexOf("=");
    if (equals > 0) column = cut.slice(0, equals);
    const value = Number(cut.slice(equals + 1).trim() || Number.NaN);
    if (column !== "" && Number.isFinite(value)) return { column, value };
    throw new InputError(`${option("cut", cut)} is not a column and a number. Write it as age=25.`);
  });
}

export function cutsOf(column: Column, cuts?: readonly string[]): number[] {
  const own = parseCuts(cuts).filter((cut) => isAmong(column, [cut.column]));
  return [...new Set(own.map(({ value }) => value))].sort((a, b) => a - b);
}

/** A value equal to a cut goes above it. Rows that `known` leaves unknown stay so. */
export function cutAt(table: Table, column: Column, cuts: number[], known: Categories): Categories {
  const codes = column.codes?.slice() ?? new Int32Array(table.rowCount);
  const isUsed = new Uint8Array(column.texts.length);
  for (let row = 0; row < codes.length; row++) {
    if (known.codes[row] === UNKNOWN) codes[row] = 0;
    isUsed[codes[row]] = 1;
  }
  const texts = column.texts.map((text, code) => (isUsed[code] ? text : ""));
  const values = numbersOf(table, { ...column, texts, codes }, "Only numbers can be cut.");
  const ranges = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) ranges[row] = UNKNOWN;
    else while (ranges[row] < cuts.length && values[row] >= cuts[ranges[row]]) ranges[row]++;
  }
  const between = cuts.slice(1).map((cut, index) => `${cuts[index]} to under ${cut}`);
  return { names: [`under ${cuts[0]}`, ...between, `${cuts.at(-1)} and over`], codes: ranges };
}

/** Where a range that is named as `cutAt` names them begins; NaN for any other name. */
export function startOfRange(name: string): number {
  if (/^under \S+$/.test(name)) return Number.NEGATIVE_INFINITY;
  return Number(/^(\S+) (to under \S+|and over)$/.exec(name)?.[1]);
}

/** Puts ranges that were cut earlier, such as those in our own predictions, back in their order. */
export function risingRanges(values: Categories): Categories {
  if (values.names.map(startOfRange).some(Number.isNaN)) return values;
  const names = values.names.toSorted((a, b) => startOfRange(a) - startOfRange(b));
  const recode = values.names.map((name) => names.indexOf(name));
  return { names, codes: recoded(values.codes, recode) };
}
