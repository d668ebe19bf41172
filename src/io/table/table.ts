// A table as it was read, and which of its columns a reader is asked for.
import { InputError } from "../../errors.ts";
import { quoted } from "../../wording.ts";
import type { TextOptions } from "../input/text.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import { cleanCell, type DecimalMark } from "./cells.ts";
import { type Column, ColumnBuilder, type ColumnMode } from "./column.ts";
import { ColumnNames } from "./names.ts";

export interface Table {
  /** The file's path, or what to call rows from memory. */
  readonly name: string;
  readonly rowCount: number;
  /** Those that were asked for, in order. */
  readonly columns: readonly Column[];
  /** Between cells; absent when the source was not text. */
  readonly separator?: string;
  /** What the reader skipped or assumed. */
  readonly notes: readonly string[];
  /** Where a row stands in its source: "line 12" or "row 10". */
  place(row: number): string;
}

export interface ReadOptions extends TextOptions {
  /** Columns that must be there, and whose cells are kept as they are spelled. */
  readonly text?: readonly string[];
  /** Columns that must be there, and whose plain numbers are kept as numbers. */
  readonly numeric?: readonly string[];
  /** Columns that must be there, and are not kept. */
  readonly skip?: readonly string[];
  /** Columns that are kept as text if they are there. */
  readonly optional?: readonly string[];
  /** Columns whose numbers are kept with every digit, if they are there: 0.7 as float32 is less than 0.7. */
  readonly exact?: readonly string[];
  /** What to do with the rest; "text" unless told. */
  readonly others?: "text" | "numeric" | "skip";
  /** The sheet of a workbook. */
  readonly sheet?: string;
  /** Words that mean "no value", beside the usual ones. */
  readonly missing?: readonly string[];
  /** The column of ids, to which `missing` does not apply. */
  readonly id?: string;
  readonly decimal?: DecimalMark;
  /** Decimal commas are to be expected, so `1.234` stays in doubt however often it comes. */
  readonly mayHaveCommas?: boolean;
  /** Ends the message about a column that is not there. */
  readonly remedy?: string;
}

/** Of a caller's options, those that say how any table is to be read. */
export const tableReadingOf = ({ id, encoding, sheet, missing, decimal, signal, onProgress }: ReadOptions) =>
  ({ id, encoding, sheet, missing, decimal, signal, onProgress }) satisfies ReadOptions;

/** The columns that must be there. */
export const wantedNames = ({ text = [], numeric = [], skip = [] }: ReadOptions) => [
  ...text,
  ...numeric,
  ...skip,
];

/** What a column with an empty heading is called. */
export const unnamedColumn = (index: number) => `column${index + 1}`;

/** A builder for each heading, or nothing where the column is skipped. */
export function startColumns(
  place: string,
  headings: readonly string[],
  options: ReadOptions,
  likelyMark?: DecimalMark,
): (ColumnBuilder | undefined)[] {
  checkLimit(place, headings.length, LIMITS.columns, "columns", "Keep the ones that matter.");
  const names = headings.map((heading, index) => cleanCell(heading) || unnamedColumn(index));
  const lookup = new ColumnNames(place, names);
  const modes = new Map<string, ColumnMode | "skip">();
  for (const mode of ["skip", "numeric", "text"] as const) {
    for (const name of options[mode] ?? []) modes.set(names[lookup.require(name, options.remedy)], mode);
  }
  for (const name of options.optional ?? []) modes.set(names[lookup.find(name) ?? -1], "text");
  for (const name of options.exact ?? []) modes.set(names[lookup.find(name) ?? -1], "exact");

  const guessMark = () =>
    !likelyMark || options.mayHaveCommas || builders.some((builder) => builder?.mark === ",")
      ? undefined
      : likelyMark;
  const builders: (ColumnBuilder | undefined)[] = names.map((name) => {
    const mode = modes.get(name) ?? options.others ?? "text";
    if (mode === "skip") return undefined;
    return new ColumnBuilder(name, mode, options.decimal, guessMark);
  });
  return builders;
}

export function checkSize(place: string, rowCount: number, columnCount: number): void {
  checkLimit(place, rowCount, LIMITS.nodes, "rows", "Use a sample of them.");
  checkLimit(place, rowCount * columnCount, LIMITS.cells, "cells", "Use fewer rows or columns.");
}

/** Matches the name whatever its case and spacing. */
export function findColumn(table: Table, name: string): Column | undefined {
  return table.columns[ColumnNames.of(table.name, table.columns).find(name) ?? -1];
}

export function columnOf({ name: place, columns }: Table, name: string): Column {
  return (
    columns.find((column) => column.name === name) ?? columns[ColumnNames.of(place, columns).require(name)]
  );
}

/** An error about one cell. */
export function cellError(table: Table, column: Column, row: number, problem: string): InputError {
  return new InputError(`${table.name}, ${table.place(row)}, column ${quoted(column.name)}: ${problem}`);
}

/** An error about one of a column's texts, at the first row that holds it. */
export function textError(table: Table, column: Column, code: number, problem: string): InputError {
  return cellError(
    table,
    column,
    column.codes?.indexOf(code) ?? 0,
    `${quoted(column.texts[code])} ${problem}`,
  );
}
