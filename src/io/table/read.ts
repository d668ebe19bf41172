// Reads a table from memory, or from a file of any supported format.

import { arrayTable } from "../formats/array-table.ts";
import { parquetTable } from "../formats/parquet.ts";
import { workbookTable } from "../formats/workbook.ts";
import { openInput } from "../input/open.ts";
import { readCsv } from "./csv.ts";
import type { ReadOptions, Table } from "./table.ts";
import { memoryTable, type Rows, readValues } from "./values.ts";

/** `name` is what messages call rows from memory. */
export async function readTable(
  source: string | Rows,
  options: ReadOptions = {},
  name = "The table",
): Promise<Table> {
  if (typeof source !== "string") return readValues(name, await memoryTable(name, source, options), options);
  const input = await openInput(source, options);
  switch (input.format) {
    case "text":
      return readCsv(source, input, options).finally(() => input.pieces.return(undefined));
    case "parquet":
      return readValues(source, await parquetTable(source, input.parts), options);
    case "workbook":
      return readValues(source, await workbookTable(source, input, options), options);
    case "numpy":
      return readValues(source, arrayTable(source, input.parts, options), options);
  }
}
