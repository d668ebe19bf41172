// Streams separated text into columns.
import Papa from "papaparse";
import { InputError } from "../../errors.ts";
import { counted } from "../../wording.ts";
import { isMatrixMarket, matrixAsTable } from "../input/foreign.ts";
import type { TextInput } from "../input/open.ts";
import { firstLines } from "../input/text.ts";
import { checkEmptyLines, LIMITS } from "../limits.ts";
import { type ColumnBuilder, cellEnd } from "./column.ts";
import { finishTable } from "./finish.ts";
import { findLayout, HEADER_LINES, isBlank, type Layout, layoutNotes, layoutRemedy } from "./layout.ts";
import { checkSize, type ReadOptions, startColumns, type Table, wantedNames } from "./table.ts";

const SPACE = " ".charCodeAt(0);
const TILDE = "~".charCodeAt(0);
const QUOTE = '"'.charCodeAt(0);
const BLOCK_ROWS = 8192;
const ODD_QUOTES = -2;

export async function readCsv(path: string, input: TextInput, options: ReadOptions): Promise<Table> {
  const { pieces, size } = input;
  const head = await firstLines(pieces, HEADER_LINES);
  if (isMatrixMarket(head)) throw matrixAsTable(path);
  const layout = findLayout(head, wantedNames(options));
  if (!layout) throw new InputError(`${path} is empty. Give it a header and one row per person.`);
  // With room for all rows from the start, no column needs to be copied at the end.
  const lineLength = Math.max(head.length / head.split("\n").length, layout.headings.length);
  const reader = new CsvReader(path, layout, Math.ceil((1.1 * size) / lineLength), options);
  reader.add(head);
  for await (const piece of pieces) reader.add(piece);
  return reader.finish();
}

const isBlankLine = (line: string) => /^[\s;|,"]*$/.test(line);

function lastFilledLine(text: string): string {
  for (let end = text.length - 1; end > 0; ) {
    const start = text.lastIndexOf("\n", end - 1) + 1;
    if (!isBlankLine(text.slice(start, end))) return text.slice(start, end);
    end = start - 1;
  }
  return "";
}

/**
 * Walks a line's quotes from the first, and gives the one after the line, or -1. ODD_QUOTES unless each pair
 * wraps a whole cell: a doubled quote or a cell of several lines is work for the parser.
 */
function nextLinesQuote(text: string, first: number, start: number, end: number, separator: number): number {
  let open = first;
  while (open >= 0 && open < end) {
    const close = text.indexOf('"', open + 1);
    const opensCell = open === start || text.charCodeAt(open - 1) === separator;
    const closesCell =
      close >= 0 && close < end && (close + 1 === end || text.charCodeAt(close + 1) === separator);
    if (!opensCell || !closesCell) return ODD_QUOTES;
    open = text.indexOf('"', close + 1);
  }
  return open;
}

class CsvReader {
  readonly #path: string;
  readonly #layout: Layout;
  readonly #options: ReadOptions;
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
  #lastLine = "";
  /** The piece's next quote. As a local variable, V8 would search for it again on every line. */
  #quote = -1;

  constructor(path: string, layout: Layout, expectedRows: number, options: ReadOptions) {
    const { separator, headings, skipped } = layout;
    const remedy = layoutRemedy(layout) ?? options.remedy;
    this.#path = path;
    this.#layout = layout;
    this.#options = options;
    this.#expectedRows = Math.min(expectedRows, LIMITS.nodes, Math.floor(LIMITS.cells / headings.length));
    this.#toSkip = skipped;
    this.#parser = new Papa.Parser({ delimiter: separator, newline: "\n" });
    const likelyMark = separator === "," ? "." : undefined;
    this.#builders = startColumns(path, headings, { ...options, remedy }, likelyMark);
  }

  add(piece: string): void {
    const rowsBefore = this.#rowLines.length;
    if (this.#open !== "") this.#addQuoted(this.#open + piece);
    else this.#addLines(piece);
    if (this.#rowLines.length > rowsBefore) this.#lastLine = lastFilledLine(piece);
    checkSize(this.#path, this.#rowLines.length, this.#builders.length);
    checkEmptyLines(this.#path, this.#blanks, this.#rowLines.length);
  }

  #addLines(text: string): void {
    const separator = this.#layout.separator.charCodeAt(0);
    this.#quote = text.indexOf('"');
    for (let start = 0, end = 0; start < text.length; start = end + 1, this.#line++) {
      end = text.indexOf("\n", start);
      const hasQuotes = this.#quote >= 0 && this.#quote < end;
      if (hasQuotes) {
        this.#quote = nextLinesQuote(text, this.#quote, start, end, separator);
        if (this.#quote === ODD_QUOTES) {
          this.#addQuoted(text.slice(start));
          return;
        }
      }
      if (this.#addInPlace(text, start, end)) continue;
      const line = text.slice(start, end);
      this.#addRow(
        hasQuotes ? this.#parser.parse(line, 0, false).data[0] : line.split(this.#layout.separator),
      );
    }
  }

  finish(): Table {
    if (this.#open !== "") throw this.#quoteError();
    const { separator } = this.#layout;
    const rowLines = this.#rowLines;
    const notes = layoutNotes(this.#layout, this.#blanks);
    const place = (row: number) => `line ${rowLines[row]}`;
    const frame = { name: this.#path, rowCount: rowLines.length, separator, notes, place };
    const [lastRow] = this.#parser.parse(this.#lastLine, 0, false).data;
    return finishTable(frame, this.#builders, this.#options, lastRow);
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
    if (first === QUOTE && text.charCodeAt(start + 1) <= QUOTE && isBlankLine(text.slice(start, end)))
      return false;
    const row = this.#nextRow();
    const builders = this.#builders;
    let at = start;
    for (let column = 0; column < builders.length; column++, at++) {
      if (at > end) return false;
      const builder = builders[column];
      if (text.charCodeAt(at) === QUOTE) {
        const close = text.indexOf('"', at + 1);
        builder?.addFromLine(row, text, at + 1, close, QUOTE);
        at = close + 1;
      } else at = builder?.addFromLine(row, text, at, end, separator) ?? cellEnd(text, at, end, separator);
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
