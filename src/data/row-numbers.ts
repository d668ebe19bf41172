// Reads cells as the numbers that a model was trained on, where no table reader has done so.
import { InputError } from "../errors.ts";
import {
  asInTraining,
  cellText,
  cleanCell,
  columnOf,
  type DecimalMark,
  hasTwoReadings,
  isDate,
  isMissingNumber,
  numberOf,
  provenMark,
  settledMark,
  tableOf,
} from "../io/index.ts";
import { quoted } from "../wording.ts";
import type { NumberEncoding } from "./encoding.ts";

/** Beside a model that was trained on plain numbers, `31%` could mean 31 or 0.31. */
export function checkPercent(place: string, { name, percent }: NumberEncoding): void {
  if (percent) return;
  throw new InputError(
    `${place}: column ${quoted(name)} holds percent signs, and in training it had none. Write it as it was written then.`,
  );
}

/** A spreadsheet counts days from 1900, a program counts milliseconds, and a model counts days from 1970. */
export function checkDated(place: string, { name, notation }: NumberEncoding, dated: boolean): void {
  if (dated === (notation?.dated ?? false)) return;
  const [now, then] = dated ? ["dates", "numbers"] : ["numbers", "dates, such as 2024-01-31"];
  throw new InputError(
    `${place}: column ${quoted(name)} holds ${now}, and in training it held ${then}. Write it as it was written then.`,
  );
}

function problemWith(text: string, { notation }: NumberEncoding): string {
  if (hasTwoReadings(text)) return "whose decimal mark is in doubt. Give it as a number, not as text";
  if (!isDate(text))
    return "but the model was trained on numbers, or on yes and no, there. Write it so, or leave it empty";
  const doubt = notation?.order
    ? `but the dates of training were ${notation.order}`
    : "which could have its day or its month first";
  return `${doubt}. Write dates as 2024-01-31`;
}

/** `markInDoubt` is asked about a cell such as `1.234`. */
export function cellNumber(
  place: string,
  column: NumberEncoding,
  cell: unknown,
  markInDoubt: () => DecimalMark | undefined,
): number {
  if (typeof cell === "number" && Number.isFinite(Math.fround(cell))) {
    checkDated(place, column, false);
    return Math.fround(cell);
  }
  const text = cleanCell(cellText(cell));
  const mark = provenMark(text) ?? (hasTwoReadings(text) ? markInDoubt() : ".");
  const value = mark ? Math.fround(numberOf(text, mark, column.notation?.order)) : Number.NaN;
  if (Number.isFinite(value)) {
    if (text.includes("%")) checkPercent(place, column);
    checkDated(place, column, isDate(text));
    return value;
  }
  if (isMissingNumber(text)) return value;
  throw new InputError(
    `${place}: column ${quoted(column.name)} holds ${quoted(text)}, ${problemWith(text, column)}.`,
  );
}

/** The mark that each column would get if these cells were the one row of a table. */
export function marksOfRow(columns: readonly NumberEncoding[], cellOf: (name: string) => unknown) {
  const cells = Object.fromEntries(columns.map(({ name }) => [name, [cellOf(name)]]));
  const notations = new Map(columns.map(({ name, notation }) => [name, notation]));
  const table = asInTraining(tableOf("The row", cells), ({ name }) => notations.get(name));
  return ({ name }: NumberEncoding) => settledMark(table, columnOf(table, name));
}
