// Tables that arrive as values, not text: from memory, Parquet, a workbook or NumPy.

import { InputError } from "../../errors.ts";
import { counted, listed, quoted } from "../../wording.ts";
import { DAMAGED, unreadable } from "../input/bytes.ts";
import { pacer, type Watch } from "../watch.ts";
import { nameKey } from "./cells.ts";
import type { Column, ColumnBuilder } from "./column.ts";
import { finishTable } from "./finish.ts";
import { checkSize, type ReadOptions, startColumns, type Table, wantedNames } from "./table.ts";

/** A column's values, in runs of rows. */
export type Chunks = Iterable<ArrayLike<unknown>> | AsyncIterable<ArrayLike<unknown>>;

export interface ValueTable extends Partial<Pick<Table, "notes" | "place">> {
  readonly headings: readonly string[];
  readonly rowCount: number;
  /** Columns that are no data, and are read only when an option names them. */
  readonly onRequest?: { readonly names: readonly string[]; readonly what: string };
  /** Ends the message about a column that is not there. */
  readonly remedy?: string;
  /** Given where the last row might be one of totals. */
  readonly lastRow?: readonly string[];
  chunksOf(column: number): Chunks;
}

/** As many rows as are handled between two chances to pause. */
export const SLICE_ROWS = 8192;

export function* inSlices<Item, Value>(items: ArrayLike<Item>, valueAt: (item: Item, row: number) => Value) {
  for (let first = 0; first < items.length; first += SLICE_ROWS) {
    const slice = new Array<Value>(Math.min(SLICE_ROWS, items.length - first));
    for (let at = 0; at < slice.length; at++) slice[at] = valueAt(items[first + at], first + at);
    yield slice;
  }
}

export async function readValues(name: string, source: ValueTable, options: ReadOptions): Promise<Table> {
  const { headings, rowCount, onRequest, place = rowPlace } = source;
  const requested = new Set([...wantedNames(options), ...(options.optional ?? [])].map(nameKey));
  const unasked = onRequest?.names.filter((heading) => !requested.has(nameKey(heading))) ?? [];
  const skip = [...(options.skip ?? []), ...unasked];
  const builders = start(name, headings, rowCount, {
    ...options,
    skip,
    remedy: source.remedy ?? options.remedy,
  });

  const pause = pacer(options);
  for (const [column, builder] of builders.entries()) {
    if (!builder) continue;
    let row = 0;
    for await (const chunk of source.chunksOf(column)) {
      for (let from = 0; from < chunk.length; from += SLICE_ROWS) {
        addValues(name, builder, chunk, row, from, Math.min(from + SLICE_ROWS, chunk.length));
        await pause();
      }
      row += chunk.length;
    }
    if (row !== rowCount) throw unreadable(name, DAMAGED);
  }
  const notes = [...(source.notes ?? [])];
  if (unasked.length > 0 && options.others !== "skip")
    notes.push(`Left out ${listed(unasked)}, ${onRequest?.what}.`);
  return finishTable({ name, rowCount, notes, place }, builders, options, source.lastRow);
}

/** One row object, at once, as when applicants arrive singly. */
export function tableOfRow(name: string, row: object, options: ReadOptions): Table {
  const headings = headingsOf(name, [row]);
  const builders = start(name, headings, 1, options);
  builders.forEach((builder, column) => {
    if (builder) addValues(name, builder, [Reflect.get(row, headings[column])], 0, 0, 1);
  });
  return finishTable({ name, rowCount: 1, notes: [], place: rowPlace }, builders, options);
}

const rowPlace = (row: number) => `row ${row}`;

export function tableOfColumns(name: string, columns: readonly Column[], rowCount: number): Table {
  return { name, rowCount, columns, notes: [], place: rowPlace };
}

/** Row objects, or an array per column. */
export type Rows = readonly object[] | Readonly<Record<string, ArrayLike<unknown>>>;

export async function memoryTable(name: string, rows: Rows, watch: Watch): Promise<ValueTable> {
  if (!Array.isArray(rows)) return byColumn(name, rows as Record<string, ArrayLike<unknown>>);
  const keys = new Set<string>();
  const pause = pacer(watch);
  for (let first = 0; first < rows.length; first += SLICE_ROWS) {
    for (const key of headingsOf(name, rows.slice(first, first + SLICE_ROWS), first)) keys.add(key);
    await pause();
  }
  const headings = [...keys];
  return {
    headings,
    rowCount: rows.length,
    chunksOf: (column) => inSlices(rows, (row) => row[headings[column]]),
  };
}

function headingsOf(name: string, rows: readonly unknown[], first = 0): string[] {
  const keys = new Set<string>();
  for (const [index, row] of rows.entries()) {
    if (typeof row !== "object" || row === null) {
      throw new InputError(
        `${name}, row ${first + index} is not an object. Give each row as { column: value }.`,
      );
    }
    for (const key in row) keys.add(key);
  }
  return [...keys];
}

function byColumn(name: string, columns: Record<string, ArrayLike<unknown>>): ValueTable {
  const headings = Object.keys(columns);
  const rowCount = columns[headings[0]]?.length ?? 0;
  const odd = headings.find((key) => typeof columns[key] !== "object" || columns[key]?.length !== rowCount);
  if (odd !== undefined) {
    throw new InputError(
      `${name}: column ${quoted(odd)} is not an array of ${counted(rowCount, "value")}. ` +
        "Give arrays of one length, or an array of row objects.",
    );
  }
  return { headings, rowCount, chunksOf: (column) => [columns[headings[column]]] };
}

function start(name: string, headings: readonly string[], rowCount: number, options: ReadOptions) {
  checkSize(name, rowCount, headings.length);
  const builders = rowCount > 0 ? startColumns(name, headings, options, ".") : [];
  for (const builder of builders) builder?.extend(rowCount);
  return builders;
}

/** Adds values[from, to), of which values[0] belongs to the row `first`. */
function addValues(
  name: string,
  builder: ColumnBuilder,
  values: ArrayLike<unknown>,
  first: number,
  from: number,
  to: number,
) {
  for (let index = from; index < to; index++) {
    const value = values[index];
    if (
      typeof value === "object" &&
      value !== null &&
      !(value instanceof Date || value instanceof Uint8Array)
    ) {
      throw new InputError(
        `${name}, row ${first + index}, column ${quoted(builder.name)}: a cell cannot be a list or an object. ` +
          "Spread it over columns, or drop it.",
      );
    }
    builder.addValue(first + index, value);
  }
}
