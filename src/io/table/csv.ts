// Streams separated text into columns.
import Papa from "papaparse";
import { InputError } from "../../errors.ts";
import { counted } from "../../wording.ts";
import { LIMITS } from "../limits.ts";
import { type ColumnBuilder, cellEnd } from "./column.ts";
import { firstLines, type TextInput } from "./input.ts";
import { findLayout, isBlank, type Layout, SAMPLE_LINES } from "./layout.ts";
import { checkSize, finishColumns, type ReadOptions, startColumns, type Table } from "./table.ts";

const SPACE = " ".charCodeAt(0);
const TILDE = "~".charCodeAt(0);
const BLOCK_ROWS = 8192;

export async function readCsv(path: string, input: TextInput, options: ReadOptions): Promise<Table> {
  const { pieces, size } = input;
  const head = await firstLines(pieces, SAMPLE_LINES);
  const wanted = [options.text, options.numeric, options.skip].flatMap((names) => names ?? []);
  const layout = findLayout(head, wanted);
  if (!layout) throw new InputError(`${path} is empty. Give it a header and one row per person.`);
  // With room for all rows from the start, no column needs to be copied at the end.
  const lineLength = Math.max(head.length / head.split("\n").length, layout.headings.length);
  const reader = new CsvReader(path, layout, Math.ceil((1.1 * size) / lineLength), options);
  reader.add(head);
  for await (const piece of pieces) reader.add(piece);
  return reader.finish();
}

class CsvReader {
  readonly #path: string;
  readonly #layout: Layout;
  readonly #expectedRows: number;
  readonly #parser: Papa.Parser;
  readonly #builders: (ColumnBuilder | undefined)[];
  /** The line on which each row starts. */
  readonly #rowLines: number[] = [];
  #line = 1;
  #toSkip: number;
  #blanks = 0;
  #reserved = 0;
  /** A row whose quoted cell runs on into the next piece. */
  #open = "";
  #lastPiece = "";

  constructor(path: string, layout: Layout, expectedRows: number, options: ReadOptions) {
    const { separator, headings, skipped } = layout;
    const remedy = isBlank(headings) ? "It has no header: add one, or use these names." : options.remedy;
    this.#path = path;
    this.#layout = layout;
    this.#expectedRows = Math.min(expectedRows, LIMITS.nodes, Math.floor(LIMITS.cells / headings.length));
    this.#toSkip = skipped;
    this.#parser = new Papa.Parser({ delimiter: separator, newline: "\n" });
    const likelyMark = separator === "," ? "." : undefined;
    this.#builders = startColumns(path, headings, { ...options, remedy }, likelyMark);
  }

  add(piece: string): void {
    this.#lastPiece = piece;
    if (this.#open !== "" || piece.includes('"')) this.#addQuoted(this.#open + piece);
    else {
      for (let start = 0, end = 0; start < piece.length; start = end + 1) {
        end = piece.indexOf("\n", start);
        if (!this.#addInPlace(piece, start, end))
          this.#addRow(piece.slice(start, end).split(this.#layout.separator));
        this.#line++;
      }
    }
    checkSize(this.#path, this.#rowLines.length, this.#builders.length);
  }

  finish(): Table {
    const { separator, headings, titles } = this.#layout;
    const [name, rowLines] = [this.#path, this.#rowLines];
    if (this.#open !== "") throw this.#quoteError();
    if (/(^|\n)[\t;|,]*"?(grand )?totals?:?"?[\t;|,].*[\s;|,]*$/i.test(this.#lastPiece)) {
      throw new InputError(`${name}, line ${rowLines.at(-1)} is a row of totals, not a person. Remove it.`);
    }
    const notes = [
      titles > 0 && `Skipped ${counted(titles, "line")} above the table.`,
      isBlank(headings) && "The table has no header, so its columns are column1, column2 and so on.",
      this.#blanks > 0 && `Skipped ${counted(this.#blanks, "empty row")}.`,
    ].filter((note) => note !== false);
    const rowCount = rowLines.length;
    const columns = finishColumns(name, this.#builders, rowCount);
    return { name, rowCount, columns, separator, notes, place: (row) => `line ${rowLines[row]}` };
  }

  #addQuoted(text: string): void {
    const { data, errors, meta }: Papa.ParseResult<string[]> = this.#parser.parse(text, 0, true);
    for (const row of data.slice(0, errors[0]?.row)) {
      this.#addRow(row);
      this.#line++;
      for (const cell of row) if (cell.includes("\n")) this.#line += cell.split("\n").length - 1;
    }
    this.#open = text.slice(meta.cursor);
    if (errors.length > 0 || this.#open.length > LIMITS.lineLength) throw this.#quoteError();
  }

  /** Reads an ordinary line with no string made for its numbers. False if it needs a closer look. */
  #addInPlace(text: string, start: number, end: number): boolean {
    const separator = this.#layout.separator.charCodeAt(0);
    const first = text.charCodeAt(start);
    if (this.#toSkip > 0 || first <= SPACE || first > TILDE || first === separator) return false;
    const row = this.#nextRow();
    const builders = this.#builders;
    let at = start;
    for (let column = 0; column < builders.length; column++, at++) {
      if (at > end) return false;
      at = builders[column]?.addFromLine(row, text, at, end, separator) ?? cellEnd(text, at, end, separator);
    }
    if (at <= end) return false;
    this.#rowLines.push(this.#line);
    return true;
  }

  #addRow(cells: string[]): void {
    if (this.#toSkip > 0) this.#toSkip--;
    else if (isBlank(cells)) this.#blanks++;
    else {
      if (cells.length !== this.#builders.length) this.#checkWidth(cells);
      const row = this.#nextRow();
      for (let column = 0; column < this.#builders.length; column++) {
        this.#builders[column]?.addCell(row, cells[column] ?? "");
      }
      this.#rowLines.push(this.#line);
    }
  }

  #nextRow(): number {
    const row = this.#rowLines.length;
    if (row === this.#reserved) {
      const rows = Math.max(this.#expectedRows - row, Math.min(row + 64, BLOCK_ROWS));
      for (const builder of this.#builders) builder?.extend(rows);
      this.#reserved += rows;
    }
    return row;
  }

  /** Lets pass only what a separator at the end of a line explains. */
  #checkWidth(cells: string[]): void {
    const { headings } = this.#layout;
    const short = cells.length < headings.length;
    const excess = short ? headings.slice(cells.length) : cells.slice(headings.length);
    if (isBlank(excess) && !(short && isBlank(headings))) return;
    const cause = short
      ? "The file may be cut off, or the line is no row: complete it or remove it."
      : "Put quotes around a cell that holds the separator.";
    throw new InputError(
      `${this.#path}, line ${this.#line} has ${counted(cells.length, "cell")}, not ${headings.length}. ${cause}`,
    );
  }

  #quoteError(): InputError {
    return new InputError(
      `${this.#path}, line ${this.#line} has a quote that is not closed, or is followed by more text. ` +
        'The file may be cut off; inside a quoted cell, write a quote as "".',
    );
  }
}
