// Parses a workbook in a thread of its own, since the library never pauses and has no limit on memory.
import { serialize } from "node:v8";
import { parentPort, workerData } from "node:worker_threads";

/** Rows travel in batches, so that the receiver can pause between them. */
export interface PackedSheet {
  readonly name: string;
  readonly batches: readonly Uint8Array[];
}

const BATCH_CELLS = 50_000;

function batchesOf(rows: readonly unknown[][]): Uint8Array[] {
  const size = Math.ceil(BATCH_CELLS / (rows[0]?.length || 1));
  const count = Math.ceil(rows.length / size);
  return Array.from({ length: count }, (_, batch) => serialize(rows.slice(batch * size, (batch + 1) * size)));
}

const { default: readWorkbook } = await import("read-excel-file/node");
const sheets = await readWorkbook(Buffer.from(workerData));
parentPort?.postMessage(
  sheets.map(({ sheet, data }): PackedSheet => ({ name: sheet, batches: batchesOf(data) })),
);
