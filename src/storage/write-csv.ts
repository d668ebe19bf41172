// Writes CSV in which text stays text when a spreadsheet opens it.
import Papa from "papaparse";

export type CsvCell = string | number | null;

/**
 * What a spreadsheet would run as a formula; a negative number is none. Such text gets an apostrophe in front,
 * and so does such text that already has some, so that a reader can always take one off.
 */
const FORMULA = /^(?!-\d+(\.\d+)?([eE][-+]?\d+)?$)'*[=+\-@\t\r]/;

/** With no line break after the last row. */
export function csvLines(rows: (readonly CsvCell[])[]): string {
  return Papa.unparse(rows, { escapeFormulae: FORMULA, newline: "\n" });
}

export function toCsv(header: readonly string[], rows: readonly (readonly CsvCell[])[]): string {
  return `${csvLines([header, ...rows])}\n`;
}
