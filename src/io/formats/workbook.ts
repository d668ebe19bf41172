// Excel workbooks: which sheet is meant, and its rows.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { deserialize } from "node:v8";
import { Worker } from "node:worker_threads";
import { sum } from "../../arrays.ts";
import { InputError, option } from "../../errors.ts";
import { packageFile } from "../../manifest.ts";
import { counted, listed, quoted } from "../../wording.ts";
import { DAMAGED, unreadable } from "../input/bytes.ts";
import type { WorkbookInput } from "../input/open.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import { cellText, cleanCell, nameKey } from "../table/cells.ts";
import { findHeader, HEADER_LINES, layoutNotes, layoutRemedy } from "../table/layout.ts";
import { type ReadOptions, wantedNames } from "../table/table.ts";
import { inSlices, type ValueTable } from "../table/values.ts";
import { pacer, type Watch } from "../watch.ts";
import type { PackedSheet } from "./thread.ts";

export interface Sheet {
  readonly rows: readonly (readonly unknown[])[];
  readonly notes: readonly string[];
}

interface SheetChoice extends Watch {
  /** The option that names the sheet, and its value. */
  readonly optionName: string;
  readonly name?: string;
  /** Whether a sheet that starts with these rows could be the one. */
  fits(firstRows: readonly string[][]): boolean;
}

const PARSER_HEAP_MB = 768;
const AS_CSV = "Save the sheet as CSV.";
/** An error such as #DIV/0!, or a formula that no spreadsheet has worked out yet. The library leaves both empty. */
const NO_VALUE = /<c [^>]*\bt="e"|<c (?![^>]*\bt="str")[^>]*><f[^>]*>[^<]*<\/f>(<v ?\/>|<v><\/v>|<\/c>)/g;

export const firstRowsOf = (rows: Sheet["rows"]) =>
  rows.slice(0, HEADER_LINES).map((row) => row.map((cell) => cleanCell(cellText(cell))));

export async function readSheet(path: string, input: WorkbookInput, choice: SheetChoice): Promise<Sheet> {
  const valueless = await surveyed(path, input);
  const sheets = (await parsed(path, input.bytes, choice)).filter(({ batches }) => batches.length > 0);
  const { name, batches } = chosen(path, sheets, choice);
  const rows: unknown[][] = [];
  const pause = pacer(choice);
  for (const batch of batches) {
    for (const row of deserialize(batch)) rows.push(row);
    await pause();
  }
  const notes = [
    sheets.length > 1 && `Read the sheet ${quoted(name)}.`,
    valueless > 0 &&
      `The workbook has ${counted(valueless, "cell")} with an error or an uncalculated formula, read as empty.`,
  ];
  return { rows, notes: notes.filter((note) => note !== false) };
}

/** Checks the sizes of the markup before the library sees it, and counts the cells that it will leave empty. */
async function surveyed(path: string, { entries }: WorkbookInput): Promise<number> {
  const markup = entries.filter(({ name }) => name.endsWith(".xml"));
  checkLimit(
    `${path}, unpacked,`,
    sum(markup.map(({ size }) => size)),
    LIMITS.workbookBytes,
    "bytes",
    AS_CSV,
  );
  let valueless = 0;
  for (const entry of markup) {
    let rest = "";
    for await (const chunk of entry.read()) {
      const text = rest + chunk.toString("latin1");
      if (rest === "") checkExtent(path, text);
      // The last cell may go on in the next chunk.
      const end = Math.max(text.lastIndexOf("<c "), rest.length);
      valueless += text.slice(0, end).match(NO_VALUE)?.length ?? 0;
      rest = text.slice(end);
    }
    valueless += rest.match(NO_VALUE)?.length ?? 0;
  }
  return valueless;
}

function checkExtent(path: string, start: string): void {
  const [, letters = "", rows = "0"] = /<dimension ref="\w+:([A-Z]+)(\d+)"/.exec(start) ?? [];
  const columns = [...letters].reduce((count, letter) => 26 * count + Number.parseInt(letter, 36) - 9, 0);
  const place = `${path}, with a sheet that reaches ${letters}${rows},`;
  checkLimit(place, columns * Number(rows), LIMITS.sheetCells, "cells", `Delete what is unused. ${AS_CSV}`);
}

async function parsed(path: string, bytes: Buffer, { signal }: Watch): Promise<PackedSheet[]> {
  const entry = packageFile("dist/io/formats/thread.js");
  if (!existsSync(entry))
    throw new InputError(`${path} is a workbook, which a bundled fprompt cannot read. ${AS_CSV}`);
  const worker = new Worker(entry, {
    workerData: bytes,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: PARSER_HEAP_MB },
  });
  try {
    return (await once(worker, "message", { signal }))[0];
  } catch (error) {
    signal?.throwIfAborted();
    if ((error as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw unreadable(path, DAMAGED);
    throw new InputError(`${path} has too many cells, or a stray one far from its table. ${AS_CSV}`);
  } finally {
    await worker.terminate();
  }
}

function chosen(path: string, sheets: readonly PackedSheet[], { optionName, name, fits }: SheetChoice) {
  if (sheets.length === 0) throw new InputError(`${path} is empty. Give it a header and rows.`);
  const candidates = sheets.filter((sheet) =>
    name === undefined
      ? sheets.length === 1 || fits(firstRowsOf(deserialize(sheet.batches[0])))
      : nameKey(sheet.name) === nameKey(name),
  );
  if (candidates.length === 1) return candidates[0];
  const names = listed(sheets.map((sheet) => sheet.name));
  const problem = name === undefined ? "has" : `has no sheet ${quoted(name)} with cells. It has`;
  throw new InputError(`${path} ${problem} the sheets ${names}. Choose one with ${option(optionName)}.`);
}

/** A sheet is laid out as a CSV file is, with perhaps titles above the header and empty rows. */
export async function workbookTable(
  path: string,
  input: WorkbookInput,
  options: ReadOptions,
): Promise<ValueTable> {
  const wanted = wantedNames(options).map(nameKey);
  const isHeader = (row: string[]) => wanted.every((key) => row.some((cell) => nameKey(cell) === key));
  const fits = (rows: readonly string[][]) => rows.some(isHeader);
  const sheet = await readSheet(path, input, { ...options, optionName: "sheet", name: options.sheet, fits });

  const header = findHeader(firstRowsOf(sheet.rows), wanted);
  const kept: number[] = [];
  sheet.rows.forEach((cells, row) => {
    if (row >= header.skipped && cells.some((cell) => cell !== null)) kept.push(row);
  });
  return {
    headings: header.headings,
    rowCount: kept.length,
    notes: [...sheet.notes, ...layoutNotes(header, sheet.rows.length - header.skipped - kept.length)],
    remedy: layoutRemedy(header),
    place: (row) => `row ${kept[row] + 1}`,
    lastRow: sheet.rows[kept.at(-1) ?? -1]?.map(cellText),
    chunksOf: (column) => inSlices(kept, (row) => sheet.rows[row][column]),
  };
}
