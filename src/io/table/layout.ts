// Works out a text table's separator and where its header is, from its first lines.
import Papa from "papaparse";
import { counted } from "../../wording.ts";
import { cleanCell, couldBeNumber, isMissingNumber, nameKey } from "./cells.ts";

export interface Header {
  /** Rows before the first row of data: titles, blanks and the header. */
  readonly skipped: number;
  readonly titles: number;
  /** A heading per column; all empty when there is no header. */
  readonly headings: readonly string[];
}

export interface Layout extends Header {
  readonly separator: string;
}

export const HEADER_LINES = 60;

/** On a tie the earlier wins: commas inside semicolon-separated rows are decimal marks. */
const SEPARATORS = ["\t", ";", "|", ","];

export const isBlank = (row: readonly string[]) => row.every((cell) => cell.trim() === "");

/** `wanted` are names that the caller expects in the header. */
export function findLayout(head: string, wanted: readonly string[]): Layout | undefined {
  const keys = new Set(wanted.map(nameKey));
  const used = SEPARATORS.filter((separator) => separator === "," || head.includes(separator));
  const candidates = used.map((separator) => sample(head, separator, keys));
  let best = candidates.reduce((a, b) =>
    (b.mostHits - a.mostHits || b.agreement - a.agreement) > 0 ? b : a,
  );
  if (best.agreement === 0) {
    const spaced = sample(head, " ", keys);
    best = spaced.agreement === spaced.filled && spaced.filled > 1 ? spaced : candidates[used.length - 1];
  }
  return best.filled === 0 ? undefined : { separator: best.separator, ...headerIn(best) };
}

/** For the first rows of a sheet, whose cells are apart already. */
export const findHeader = (rows: readonly string[][], wanted: readonly string[]) =>
  headerIn(measured(rows, new Set(wanted.map(nameKey))));

export const layoutNotes = ({ titles, headings }: Header, blanks: number) =>
  [
    titles > 0 && `Skipped ${counted(titles, "line")} above the table.`,
    isBlank(headings) && "The table has no header, so its columns are column1, column2 and so on.",
    blanks > 0 && `Skipped ${counted(blanks, "empty row")}.`,
  ].filter((note) => note !== false);

export const layoutRemedy = ({ headings }: Header) =>
  isBlank(headings) ? "It has no header: add one, or use these names." : undefined;

function headerIn({ rows, width, filled, hits, mostHits }: ReturnType<typeof measured>): Header {
  if (filled === 0) return { skipped: 0, titles: 0, headings: rows[0].map(() => "") };
  const named =
    mostHits > 0 ? hits.findIndex((count, at) => count === mostHits && fits(rows[at], width)) : -1;
  const first = named >= 0 ? named : firstFullRow(rows, width);
  const hasHeader = named >= 0 || isHeader(rows[first], rows.slice(first + 1));
  return {
    skipped: first + Number(hasHeader),
    titles: rows.slice(0, first).filter((row) => !isBlank(row)).length,
    headings: hasHeader ? rows[first] : rows[first].map(() => ""),
  };
}

function sample(head: string, separator: string, keys: Set<string>) {
  const parser = new Papa.Parser({ delimiter: separator, newline: "\n", preview: HEADER_LINES });
  const rows = (parser.parse(head, 0, false).data as string[][]).map((row) => row.map(cleanCell));
  return { separator, ...measured(rows, keys) };
}

/** `hits` counts the wanted names in each row, and `agreement` the rows of the commonest width. */
function measured(rows: readonly string[][], keys: Set<string>) {
  const widths = rows.filter((row) => !isBlank(row)).map((row) => row.length);
  const rowsOf = (width: number) => widths.filter((other) => other === width).length;
  const width = widths.reduce((a, b) => ((rowsOf(b) - rowsOf(a) || b - a) > 0 ? b : a), 1);
  const hits = rows.map((row) => new Set(row.map(nameKey).filter((key) => keys.has(key))).size);
  const agreement = width > 1 ? rowsOf(width) : 0;
  return { rows, width, filled: widths.length, agreement, hits, mostHits: Math.max(0, ...hits) };
}

const filledCells = (row: readonly string[]) => row.filter((cell) => cell !== "").length;

/** A title that happens to be a column's name is no header. */
const fits = (row: readonly string[], width: number) => width === 1 || filledCells(row) > 1;

/** A title is narrower than the table, or padded to its width with empty cells. */
function firstFullRow(rows: readonly string[][], width: number): number {
  const fullest = Math.max(...rows.map(filledCells));
  const full = rows.findIndex(
    (row) => filledCells(row) > fullest / 2 && (row.length >= width || filledCells(row) === fullest),
  );
  return full >= 0 ? full : rows.findIndex((row) => !isBlank(row));
}

/** A header has a word above a column of numbers, or no number at all, or is the 0, 1, 2, … of pandas. */
function isHeader(row: readonly string[], below: readonly string[][]): boolean {
  if (row.length > 2 && row.every((cell, index) => cell === String(index))) return true;
  if (!row.some(couldBeNumber)) return true;
  return row.some((cell, index) => {
    if (isMissingNumber(cell) || couldBeNumber(cell)) return false;
    const cells = below.map((other) => other[index] ?? "").filter((other) => !isMissingNumber(other));
    return cells.length > 0 && cells.every(couldBeNumber);
  });
}
