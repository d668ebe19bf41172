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
  return cells.map(csvCell).join(",");
}

export function toCsv(header: readonly string[], rows: Iterable<readonly CsvCell[]>): string {
  return [lineOf(header), ...Array.from(rows, lineOf), ""].join("\n");
}
