// Parquet, as one file or as a folder of shards.

import { dirname, join, sep } from "node:path";
import type { ColumnData, FileMetaData, SchemaElement } from "hyparquet";
import { sum } from "../../arrays.ts";
import { InputError } from "../../errors.ts";
import { quoted } from "../../wording.ts";
import { DAMAGED, unreadable } from "../input/bytes.ts";
import type { Part } from "../input/open.ts";
import { checkHeaderSize, checkInflation } from "../limits.ts";
import { repeatedColumn } from "../table/finish.ts";
import { checkSize } from "../table/table.ts";
import type { ValueTable } from "../table/values.ts";

/** The name that Hive, Spark and Arrow give the folder of rows whose partition value is null. */
const NO_PARTITION = "__HIVE_DEFAULT_PARTITION__";
/** The library decodes this many rows without a pause. */
const RUN_ROWS = 65_536;

async function readingAs<Result>(path: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`Cannot read ${path} as Parquet: ${(error as Error).message}. Export it again.`);
  }
}

export async function parquetTable(path: string, parts: readonly Part[]): Promise<ValueTable> {
  const shards: Awaited<ReturnType<typeof openShard>>[] = [];
  for (const part of parts) {
    const place = join(path, part.name);
    shards.push(await readingAs(place, () => openShard(place, part)));
  }
  const [{ headings, index }] = shards;
  const odd = shards.findIndex((shard) => String(shard.headings.toSorted()) !== String(headings.toSorted()));
  if (odd >= 0) {
    const files = `${quoted(parts[0].name)} and ${quoted(parts[odd].name)}`;
    throw new InputError(
      `${path}: ${files} have different columns. Keep only one table's files in the folder.`,
    );
  }
  const rowCount = sum(shards.map((shard) => shard.rowCount));
  checkSize(path, rowCount, headings.length);
  // A cell counts as a byte at least: a run of equal cells takes no room in the file, however long it is.
  const size = Math.max(rowCount * headings.length, sum(shards.map((shard) => shard.unpackedSize)));
  checkInflation(path, size, sum(parts.map(({ bytes }) => bytes.length)), "If it is sound, save it as CSV.");
  return {
    headings,
    rowCount,
    onRequest: { names: index, what: "the index of pandas" },
    async *chunksOf(column) {
      for (const shard of shards) yield* shard.chunksOf(headings[column]);
    },
  };
}

async function openShard(path: string, { name, bytes }: Part) {
  const [{ parquetMetadata, parquetRead, parquetSchema }, { compressors }] = await Promise.all([
    import("hyparquet"),
    import("hyparquet-compressors"),
  ]);
  if (bytes.toString("latin1", bytes.length - 4) !== "PAR1") throw new Error("it is cut off");
  checkHeaderSize(path, bytes.readUInt32LE(bytes.length - 8), "Save it in fewer row groups.");
  const file = bytes.buffer;
  const metadata = parquetMetadata(file);
  const elements = parquetSchema(metadata).children.map(({ element }) => element);
  const names = elements.map((element) => element.name);
  const twice = names.find((heading, at) => names.indexOf(heading) < at);
  if (twice !== undefined) throw repeatedColumn(path, twice);
  const scales = new Map(elements.map((element) => [element.name, takeDecimalScale(element)]));
  const partition = partitionOf(name);
  const rowCount = Number(metadata.num_rows);

  async function* chunksOf(heading: string): AsyncGenerator<ArrayLike<unknown>> {
    if (!scales.has(heading)) return yield new Array(rowCount).fill(partition.get(heading));
    const scale = scales.get(heading);
    for (const group of metadata.row_groups) {
      const alone = { ...metadata, row_groups: [group], num_rows: group.num_rows };
      for (let row = 0; row < group.num_rows; ) {
        const pages: ColumnData[] = [];
        const range = { rowStart: row, rowEnd: Math.min(row + RUN_ROWS, Number(group.num_rows)) };
        const options = { file, metadata: alone, compressors, columns: [heading], utf8: false, ...range };
        await readingAs(path, () => parquetRead({ ...options, onChunk: (page) => pages.push(page) }));
        // Whole pages come back, which may start before the range and end after it.
        for (const { columnData, rowStart, rowEnd } of pages) {
          if (rowEnd <= row) continue;
          const fresh: ArrayLike<unknown> = rowStart < row ? columnData.slice(row - rowStart) : columnData;
          yield scale === undefined ? fresh : Array.from(fresh, (value) => decimalText(value, scale));
          row = rowEnd;
        }
        if (row < range.rowEnd) throw unreadable(path, DAMAGED);
      }
    }
  }
  const columns = metadata.row_groups.flatMap((group) => group.columns);
  return {
    headings: [...new Set([...names, ...partition.keys()])],
    rowCount,
    unpackedSize: sum(columns.map((column) => Number(column.meta_data?.total_uncompressed_size ?? 0))),
    index: pandasIndex(metadata, names),
    chunksOf,
  };
}

/** The library would round a decimal to a double. With its type taken off, it gives the whole digits. */
function takeDecimalScale(element: SchemaElement): number | undefined {
  if (element.converted_type !== "DECIMAL") return undefined;
  element.converted_type = element.logical_type = undefined;
  return element.scale ?? 0;
}

/** The digits are an integer, or its big-endian bytes. */
function decimalText(digits: unknown, scale: number): unknown {
  if (digits === null || digits === undefined) return digits;
  const whole =
    digits instanceof Uint8Array
      ? BigInt.asIntN(8 * digits.length, BigInt(`0x0${Buffer.from(digits).toString("hex")}`))
      : BigInt(digits as number | bigint);
  const unit = 10n ** BigInt(scale);
  return whole % unit === 0n ? whole / unit : Number(`${whole}e-${scale}`);
}

/** The columns that a shard's folders stand for, as in `year=2024/part-0.parquet`. */
function partitionOf(file: string): Map<string, string | null> {
  const steps = dirname(file).split(sep);
  const pairs = new URLSearchParams(
    steps
      .filter((step) => step.includes("="))
      .join("&")
      .replaceAll("+", "%2B"),
  );
  return new Map([...pairs].map(([key, value]) => [key, value === NO_PARTITION ? null : value]));
}

function pandasIndex({ key_value_metadata: entries = [] }: FileMetaData, names: readonly string[]): string[] {
  const listed: unknown = JSON.parse(
    entries.find(({ key }) => key === "pandas")?.value ?? "{}",
  ).index_columns;
  return names.filter(
    (name) => /^__index_level_\d+__$/.test(name) || (Array.isArray(listed) && listed.includes(name)),
  );
}
