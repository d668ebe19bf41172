// Turns a column that was read into texts, numbers or categories.

import { recoded, UNKNOWN } from "../../arrays.ts";
import { option } from "../../errors.ts";
import {
  type DecimalMark,
  hasTwoReadings,
  isMissing,
  isMissingNumber,
  numberOf,
  truthOf,
  valueKey,
  writtenNumber,
} from "./cells.ts";
import type { Column } from "./column.ts";
import { isDate, looksLikeDate, provenOrder } from "./dates.ts";
import { keptNumber, LONG_NUMBER, type Numbers, needsFloat64 } from "./precision.ts";
import { cellError, type Table, textError } from "./table.ts";

/** Each row's cell. */
export function textsOf(table: Table, column: Column): string[] {
  const { texts, codes } = spelledOut(table, column);
  const cells: string[] = [];
  for (let row = 0; row < codes.length; row++) cells.push(texts[codes[row]]);
  return cells;
}

/** The column's own decimal mark, or else the one that the other columns agree on. */
function knownMark(table: Table, column: Column): DecimalMark | undefined {
  if (column.mark) return column.mark;
  const marks = new Set(table.columns.flatMap(({ mark }) => mark ?? []));
  return marks.size === 1 ? [...marks][0] : undefined;
}

/** Whether a cell such as `1.234` is in doubt, and nothing in the table settles it. */
export const hasGuessedMark = (table: Table, column: Column) =>
  column.markIsGuessed || (!knownMark(table, column) && column.texts.some(hasTwoReadings));

/** Undefined where a cell could mean two numbers. With no sign of decimal commas, a point is a decimal point. */
export function settledMark(table: Table, column: Column): DecimalMark | undefined {
  if (column.mark || !column.texts.some(hasTwoReadings)) return column.mark ?? ".";
  const hasComma = column.texts.some((text) => text.includes(",") && hasTwoReadings(text));
  return knownMark(table, column) ?? (hasComma || table.separator === ";" ? undefined : ".");
}

/** The mark to read a column with. */
export function markOf(table: Table, column: Column): DecimalMark {
  const mark = settledMark(table, column);
  if (mark) return mark;
  const doubtful = column.texts.filter(hasTwoReadings);
  const cell = doubtful.find((text) => text.includes(",")) ?? doubtful[0];
  const readings = `${writtenNumber(cell, ".")} or ${writtenNumber(cell, ",")}`;
  const marks = `${option("decimal", ".")} or ${option("decimal", ",")}`;
  const remedy = table.separator ? `Pass ${marks}` : `Give it as a number, or load its table with ${marks}`;
  throw textError(table, column, column.texts.indexOf(cell), `could be ${readings}. ${remedy}`);
}

/** Each row's number, NaN where it is missing; in full precision if the column was read as text. */
export function numbersOf(table: Table, column: Column, remedy = "Correct the cell or leave it empty.") {
  const { texts, codes, numbers } = column;
  let values = numbers ?? new Float64Array(table.rowCount).fill(Number.NaN);
  if (!codes) return values;

  const mark = markOf(table, column);
  const order = column.order ?? provenOrder(texts);
  const parsed = texts.map((text, code) => {
    const value = text === "" ? Number.NaN : numberOf(text, mark, order);
    // A date keeps its time of day.
    if (Number.isFinite(Math.fround(value)))
      return numbers && !column.isExact && !isDate(text) ? keptNumber(value) : value;
    if (isMissingNumber(text)) return value;
    const doubt = order
      ? `is not ${order}, like the column's other dates`
      : "could have its day or its month first";
    const fault = looksLikeDate(text) ? "is no real date or time" : "is not a number";
    const asMissing = `If it means "no value", pass ${option("missing", text)}.`;
    const problem = isDate(text)
      ? `${doubt}. Write dates as 2024-01-31.`
      : `${Number.isNaN(value) ? fault : "is too large"}. ${remedy} ${asMissing}`;
    throw textError(table, column, code, problem);
  });
  if (values instanceof Float32Array && parsed.some(needsFloat64)) values = new Float64Array(values);
  for (let row = 0; row < codes.length; row++) if (codes[row] > 0) values[row] = parsed[codes[row]];
  const stray = strayCode(column, values);
  if (stray < 0) return values;
  throw textError(table, column, stray, `stands among numbers. ${remedy}`);
}

/** As `numbersOf`, in the precision of a feature however the column was read. */
export function featureNumbersOf(table: Table, column: Column, remedy?: string): Numbers {
  const numbers = column.numbers ?? new Float32Array(table.rowCount).fill(Number.NaN);
  return numbersOf(table, { ...column, numbers }, remedy);
}

/** A date, or a yes or no, in a column of other numbers: often a spreadsheet's doing. */
function strayCode({ texts, codes, dateCount = 0 }: Column, values: Numbers): number {
  const truth = texts.findIndex((text) => !Number.isNaN(truthOf(text)));
  if (truth >= 0 && values.some((value) => value !== 0 && value !== 1 && !Number.isNaN(value))) return truth;
  const dates = texts.map(isDate);
  if (!dates.includes(true)) return -1;
  let undated = 0;
  for (let row = 0; row < values.length; row++)
    if (!Number.isNaN(values[row]) && !dates[codes?.[row] ?? 0]) undated++;
  return undated > dateCount ? dates.indexOf(true) : -1;
}

interface CategoryRules {
  /** Which cells are empty, whatever the column's role. */
  readonly isBlank?: (text: string) => boolean;
  /** Numbers are codes, so `250.1` and `250.10` are two. */
  readonly asSpelled?: boolean;
}

/** The distinct values in sorted order, numbers first. Missing cells, and the values in `absent`, are unknown. */
export function categoriesOf(
  table: Table,
  column: Column,
  absent: readonly string[] = [],
  { isBlank = isMissing, asSpelled = false }: CategoryRules = {},
) {
  const { texts, codes } = spelledOut(table, column);
  const mark = column.mark ?? (texts.some((text) => /\d[.,]\d/.test(text)) && knownMark(table, column));
  const absentKeys = new Set(absent.map((text) => valueKey(text)));
  const keyOf = (text: string) => {
    const code = mark === "," ? text.replace(",", ".") : text;
    const isCode = asSpelled && /^\d+(\.\d+)?$/.test(code) && !(mark === "," && text.includes("."));
    return isCode ? code : valueKey(text, mark || ".");
  };
  const keys = texts.map((text) => (isBlank(text) ? undefined : keyOf(text)));

  const spellings = new Map<string, string>();
  /** Spellings that gave way to another, as `male` to `Male`. */
  const merged: string[] = [];
  keys.forEach((key, code) => {
    if (key === undefined || absentKeys.has(key)) return;
    const text = /[.,]/.test(texts[code]) && Number.isFinite(Number(key)) ? key : texts[code];
    const [kept, other] = [text, spellings.get(key) ?? text].sort(bySpelling);
    spellings.set(key, kept);
    if (other !== kept) merged.push(other);
  });

  const order = [...spellings.keys()].sort(byValue);
  const codeOf = new Map(order.map((key, code) => [key as string | undefined, code]));
  const recode = keys.map((key) => codeOf.get(key) ?? UNKNOWN);
  const names = order.map((key) => spellings.get(key) ?? key);
  return { names, codes: recoded(codes, recode), merged };
}

const byText = (a: string, b: string) => Number(a > b) - Number(a < b);
const bySpelling = (a: string, b: string) => a.length - b.length || byText(a, b);

function byValue(a: string, b: string): number {
  const [x, y] = [Number(a), Number(b)];
  return Number(Number.isNaN(x)) - Number(Number.isNaN(y)) || x - y || byText(a, b);
}

/** The column with its plain numbers turned back into text. */
function spelledOut(table: Table, column: Column): { texts: readonly string[]; codes: Int32Array } {
  const { numbers } = column;
  if (!numbers) return { texts: column.texts, codes: column.codes ?? new Int32Array(table.rowCount) };
  const texts = [...column.texts];
  const codes = column.codes?.slice() ?? new Int32Array(table.rowCount);
  const codeOf = new Map<number, number>();
  numbers.forEach((value, row) => {
    if (codes[row] > 0 || Number.isNaN(value)) return;
    if (Math.abs(value) >= 1e15) {
      const remedy = `Name it in ${option("categorical")} or ${option("drop")}.`;
      throw cellError(table, column, row, `long numbers stand among text. ${remedy}`);
    }
    if (!codeOf.has(value)) {
      const text = String(Math.abs(value) >= LONG_NUMBER ? value : Number(value.toPrecision(7)));
      codeOf.set(value, texts.push(text.replace(".", column.mark ?? ".")) - 1);
    }
    codes[row] = codeOf.get(value) ?? 0;
  });
  return { texts, codes };
}
