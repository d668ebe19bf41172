// Writes CSV in which text stays text when a spreadsheet opens it.
import Papa from "papaparse";

export type CsvCell = string | number | null;

/**
 * What a spreadsheet would run as a formula; a negative number is none. Such text gets an apostrophe in front,
 * and so does such text that already has some, so that a reader can always take one off.
 */
const FORMULA = /^(?!-\d+(\.\d+)?([eE][-+]?\d+)?$)'*[=+\-@\t\r]/;

/** Most text needs neither quotes nor an apostrophe. */
const PLAIN = /^(\w[\w.-]*)?$/;

export function csvCell(cell: CsvCell): string {
  if (typeof cell === "number") return String(cell);
  return cell === null || PLAIN.test(cell)
    ? (cell ?? "")
    : Papa.unparse([[cell]], { escapeFormulae: FORMULA });
}

function lineOf(cells: readonly CsvCell[]): string {
  let line = "";
  for (let at = 0; at < cells.length; at++) line += at === 0 ? csvCell(cells[at]) : `,${csvCell(cells[at])}`;
  return line;
}

export function toCsv(header: readonly string[], rows: Iterable<readonly CsvCell[]>): string {
  const lines = [lineOf(header)];
  for (const row of rows) lines.push(lineOf(row));
  return `${lines.join("\n")}\n`;
}
