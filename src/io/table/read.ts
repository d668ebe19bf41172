// Reads a table from a file of any supported format.
import { readCsv } from "./csv.ts";
import { openInput } from "./input.ts";
import type { ReadOptions, Table } from "./table.ts";
import { readParquet } from "./values.ts";

export async function readTable(path: string, options: ReadOptions = {}): Promise<Table> {
  const input = await openInput(path, options);
  if (input.format === "parquet") return readParquet(path, input.bytes, options);
  try {
    return await readCsv(path, input, options);
  } finally {
    await input.pieces.return(undefined);
  }
}
