// Tables that arrive as values, not text: row objects, arrays by column, and Parquet.
import { InputError } from "../../errors.ts";
import { counted, quoted } from "../../wording.ts";
import type { Column, ColumnBuilder } from "./column.ts";
import { checkSize, finishColumns, type ReadOptions, startColumns, type Table } from "./table.ts";

/** Row objects, or an array per column. */
export type Rows = readonly object[] | Readonly<Record<string, ArrayLike<unknown>>>;

export function tableOf(name: string, rows: Rows, options: ReadOptions = {}): Table {
  const { headings, rowCount, valuesOf } = Array.isArray(rows) ? byRow(name, rows) : byColumn(name, rows);
  const builders = start(name, headings, rowCount, options);
  builders.forEach((builder, index) => {
    if (builder) addValues(name, builder, valuesOf(headings[index]), 0);
  });
  return tableOfColumns(name, finishColumns(name, builders, rowCount), rowCount);
}

export async function readParquet(path: string, bytes: Buffer, options: ReadOptions): Promise<Table> {
  const [{ parquetMetadata, parquetRead, parquetSchema }, { compressors }] = await Promise.all([
    import("hyparquet"),
    import("hyparquet-compressors"),
  ]);
  const file = new Uint8Array(bytes).buffer;
  try {
    const metadata = parquetMetadata(file);
    const headings = parquetSchema(metadata).children.map(({ element }) => element.name);
    const rowCount = Number(metadata.num_rows);
    const builders = start(path, headings, rowCount, options);
    for (const [index, builder] of builders.entries()) {
      if (!builder) continue;
      const chunks: { columnData: ArrayLike<unknown>; rowStart: number }[] = [];
      const columns = [headings[index]];
      await parquetRead({ file, metadata, compressors, columns, onChunk: (chunk) => chunks.push(chunk) });
      for (const chunk of chunks) addValues(path, builder, chunk.columnData, chunk.rowStart);
      await new Promise(setImmediate);
      options.signal?.throwIfAborted();
    }
    return tableOfColumns(path, finishColumns(path, builders, rowCount), rowCount);
  } catch (error) {
    if (error instanceof InputError || options.signal?.aborted) throw error;
    throw new InputError(`Cannot read ${path} as Parquet: ${(error as Error).message}. Export it again.`);
  }
}

function byRow(name: string, rows: readonly Record<string, unknown>[]) {
  const keys = new Set<string>();
  for (const [index, row] of rows.entries()) {
    if (typeof row !== "object" || row === null) {
      throw new InputError(`${name}, row ${index} is not an object. Give each row as { column: value }.`);
    }
    for (const key in row) keys.add(key);
  }
  return {
    headings: [...keys],
    rowCount: rows.length,
    valuesOf: (key: string) => rows.map((row) => row[key]),
  };
}

function byColumn(name: string, rows: Rows) {
  const columns = rows as Record<string, ArrayLike<unknown>>;
  const headings = Object.keys(columns);
  const rowCount = columns[headings[0]]?.length ?? 0;
  const odd = headings.find((key) => typeof columns[key] !== "object" || columns[key]?.length !== rowCount);
  if (odd !== undefined) {
    throw new InputError(
      `${name}: column ${quoted(odd)} is not an array of ${counted(rowCount, "value")}. ` +
        "Give arrays of one length, or an array of row objects.",
    );
  }
  return { headings, rowCount, valuesOf: (key: string) => columns[key] };
}

function start(name: string, headings: string[], rowCount: number, options: ReadOptions) {
  checkSize(name, rowCount, headings.length);
  const builders = rowCount > 0 ? startColumns(name, headings, options, ".") : [];
  for (const builder of builders) builder?.extend(rowCount);
  return builders;
}

function addValues(name: string, builder: ColumnBuilder, values: ArrayLike<unknown>, first: number) {
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (typeof value === "object" && value !== null && !(value instanceof Date)) {
      throw new InputError(
        `${name}, row ${first + index}, column ${quoted(builder.name)}: a cell cannot be a list or an object. ` +
          "Spread it over columns, or drop it.",
      );
    }
    builder.addValue(first + index, value);
  }
}

export function tableOfColumns(name: string, columns: readonly Column[], rowCount: number): Table {
  return { name, rowCount, columns, notes: [], place: (row) => `row ${row}` };
}
