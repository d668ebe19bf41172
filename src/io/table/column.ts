// One column while it is read: plain numbers go straight to float32, and each other text is kept once.
import { joined, resized } from "../../arrays.ts";
import { TextIndex } from "../text-index.ts";
import {
  cellText,
  cleanCell,
  couldBeNumber,
  type DecimalMark,
  fitsFloat32,
  provenMark,
  shapeOf,
  writtenNumber,
} from "./cells.ts";
import { type DateOrder, dayOf, isDate, LONGEST_DATE, provenOrder, YEAR_FIRST } from "./dates.ts";
import { NINE, NO_MARK, NumberScanner, plainNumber, ZERO } from "./digits.ts";
import { LONG_NUMBER, type Numbers, needsFloat64 } from "./precision.ts";

export interface Column {
  readonly name: string;
  /** The distinct cells that are not in `numbers`. The first is "". */
  readonly texts: readonly string[];
  /** Per row, an index into `texts`. Absent when all would be 0. */
  readonly codes?: Int32Array;
  /** Per row, the plain number or NaN. Absent when the column was read as text. */
  readonly numbers?: Numbers;
  /** No number was rounded to float32. */
  readonly isExact?: boolean;
  /** The decimal mark, if an option, one of the cells or very many doubtful ones settled it. */
  readonly mark?: DecimalMark;
  readonly markIsGuessed?: boolean;
  /** The order of its dates, if that is known from elsewhere. */
  readonly order?: DateOrder;
  /** How many of `numbers` were dates. */
  readonly dateCount?: number;
  /** The user's own words for "no value", whose cells are now empty. */
  readonly missing?: readonly string[];
}

export type ColumnMode = "text" | "numeric" | "exact";

/** The scanner may miss the last bit of a number with more digits. */
const SCANNED_DIGITS = 15;

const scanner = new NumberScanner();

/** This many texts show how a column is written. More dates or amounts of the same shapes add nothing to that. */
const MANY_TEXTS = 1000;

/** A view moves a small array off the heap, which costs more than reading one row does. */
const firstOf = <Items extends Int32Array | Numbers>(items: Items, count: number) =>
  (items.length === count ? items : items.subarray(0, count)) as Items;

export function cellEnd(text: string, from: number, lineEnd: number, separator: number): number {
  let end = from;
  while (end < lineEnd && text.charCodeAt(end) !== separator) end++;
  return end;
}

export class ColumnBuilder {
  readonly name: string;
  readonly #texts = [""];
  readonly #codeOf = new TextIndex(this.#texts);
  readonly #likelyMark: () => DecimalMark | undefined;
  #codes: Int32Array | undefined;
  /** Numbers grow by blocks: one growing array would leave twice the table behind as garbage. */
  readonly #fullBlocks: Float32Array[] = [];
  #block: Float32Array | undefined;
  /** The rows whose numbers float32 rounds too much, each followed by its number. */
  readonly #long: number[] = [];
  readonly #longFrom: number;
  #blockStart = 0;
  #capacity = 0;
  #mark: DecimalMark | undefined;
  #markIsGuessed = false;
  /** The shapes of the numbers and dates that came after the first many texts. */
  #shapes: Map<string, "number" | "date" | "other"> | undefined;
  #order: DateOrder | undefined;
  #dateCount = 0;
  /** Until the mark is known, only whole numbers count as plain. */
  #markCode = NO_MARK;

  /** `likelyMark` is taken once very many cells such as `1.234` have left the mark in doubt. */
  constructor(
    name: string,
    mode: ColumnMode,
    mark: DecimalMark | undefined,
    likelyMark: () => DecimalMark | undefined,
  ) {
    this.name = name;
    this.#longFrom = mode === "exact" ? 0 : LONG_NUMBER;
    this.#block = mode === "text" ? undefined : new Float32Array(0);
    this.#likelyMark = likelyMark;
    this.#settle(mark);
  }

  get mark(): DecimalMark | undefined {
    return this.#mark;
  }

  /** Makes room for more rows, once all earlier ones are complete. */
  extend(rows: number): void {
    this.#blockStart = this.#capacity;
    this.#capacity += rows;
    if (this.#block?.length) this.#fullBlocks.push(this.#block);
    this.#block &&= new Float32Array(rows);
    if (this.#codes && this.#codes.length < this.#capacity) {
      this.#codes = resized(this.#codes, Math.ceil(1.5 * this.#capacity));
    }
  }

  /** Takes the cell that starts at `start` in a line with no quotes, and returns where it ends. */
  addFromLine(row: number, text: string, start: number, lineEnd: number, separator: number): number {
    const block = this.#block;
    if (!block) {
      const end = cellEnd(text, start, lineEnd, separator);
      this.#addTextAt(row, text, start, end);
      return end;
    }
    // Short whole numbers are the commonest cells. With no call made, they are quick in a cold process too.
    let whole = 0;
    let at = start;
    let code = text.charCodeAt(at);
    for (; code >= ZERO && code <= NINE; code = text.charCodeAt(++at)) whole = 10 * whole + (code - ZERO);
    if (at === start || whole >= LONG_NUMBER || (code !== separator && at !== lineEnd))
      return this.#addScanned(row, text, start, lineEnd, separator);
    block[row - this.#blockStart] = whole;
    return at;
  }

  #addScanned(row: number, text: string, start: number, lineEnd: number, separator: number): number {
    const value = scanner.scan(text, start, lineEnd, this.#markCode === separator ? NO_MARK : this.#markCode);
    const end = cellEnd(text, scanner.stop, lineEnd, separator);
    if (this.#longFrom === 0) this.addCell(row, text.slice(start, end));
    else if (!this.#addNumber(row, end === scanner.stop ? value : Number.NaN))
      this.#addTextAt(row, text, start, end);
    return end;
  }

  addCell(row: number, cell: string): void {
    if (!this.#addNumber(row, this.#plainNumber(cell))) this.#addText(row, cell);
  }

  addValue(row: number, value: unknown): void {
    const number = typeof value === "bigint" ? Number(value) : value;
    if (typeof number !== "number" || !this.#addNumber(row, number)) this.addCell(row, cellText(value));
  }

  finish(rowCount: number): Column {
    const last = this.#block && firstOf(this.#block, rowCount - this.#blockStart);
    return {
      name: this.name,
      texts: this.#texts,
      codes: this.#codes && firstOf(this.#codes, rowCount),
      numbers: last && this.#withLongNumbers(joined([...this.#fullBlocks.splice(0), last])),
      isExact: this.#longFrom === 0,
      mark: this.#mark,
      markIsGuessed: this.#markIsGuessed,
      order: undefined,
      dateCount: this.#dateCount,
    };
  }

  #plainNumber(cell: string): number {
    const value = plainNumber(cell, 0, cell.length, this.#markCode);
    const needsCare = this.#longFrom === 0 && cell.length > SCANNED_DIGITS && !Number.isNaN(value);
    return needsCare ? Number(cell.replace(",", ".")) : value;
  }

  #addNumber(row: number, value: number): boolean {
    if (!this.#block) return false;
    this.#block[row - this.#blockStart] = value;
    return Math.abs(value) < this.#longFrom || this.#addLongNumber(row, value, this.#block);
  }

  #addLongNumber(row: number, value: number, block: Float32Array): boolean {
    const fits = fitsFloat32(value);
    if (!fits) block[row - this.#blockStart] = Number.NaN;
    else if (needsFloat64(value)) this.#long.push(row, value);
    return fits;
  }

  #withLongNumbers(rounded: Float32Array): Numbers {
    const long = this.#long;
    if (long.length === 0) return rounded;
    const exact = new Float64Array(rounded);
    for (let at = 0; at < long.length; at += 2) exact[long[at]] = long[at + 1];
    return exact;
  }

  /** Most cells repeat an earlier one, and need no string of their own. */
  #addTextAt(row: number, text: string, start: number, end: number): void {
    const code = this.#codeOf.find(text, start, end);
    if (code < 0) this.#addText(row, text.slice(start, end));
    else if (code > 0) this.#addCode(row, code);
  }

  #addText(row: number, cell: string): void {
    const text = cleanCell(cell);
    if (text === "") return;
    let code = this.#codeOf.find(text);
    if (code < 0) {
      if (!this.#mark && /[.,]\d/.test(text)) {
        const tired = this.#texts.length > MANY_TEXTS && !text.includes(",");
        const proven = provenMark(text);
        this.#settle(proven ?? (tired ? this.#likelyMark() : undefined));
        this.#markIsGuessed = !proven && this.#mark !== undefined;
      }
      // It may be plain after all, now that it is clean and the mark may be known.
      if (this.#block && this.#addNumber(row, this.#plainNumber(text))) return;
      if (this.#block && this.#texts.length > MANY_TEXTS && this.#addWritten(row, text)) return;
      // A long slice would keep its whole piece of the file alive.
      code = this.#texts.push(` ${text}`.slice(1)) - 1;
    }
    this.#addCode(row, code);
  }

  #addCode(row: number, code: number): void {
    this.#codes ??= new Int32Array(this.#capacity);
    this.#codes[row] = code;
  }

  /** Reads a date or an amount such as $1,200.50 at once, where a kept text has its shape and it has one reading. */
  #addWritten(row: number, text: string): boolean {
    if (text.length > LONGEST_DATE || !/\d/.test(text)) return false;
    this.#shapes ??= new Map();
    const shape = shapeOf(text);
    const kind = this.#shapes.get(shape);
    if (kind === "number") return this.#addNumber(row, this.#amountOf(text));
    if (kind === "date") return this.#addDate(row, text);
    if (kind === undefined && this.#shapes.size < MANY_TEXTS)
      this.#shapes.set(shape, isDate(text) ? "date" : couldBeNumber(text) ? "number" : "other");
    return false;
  }

  #amountOf(text: string): number {
    return this.#mark || !/[.,]/.test(text) ? writtenNumber(text, this.#mark ?? ".") : Number.NaN;
  }

  #addDate(row: number, text: string): boolean {
    // The first date that proves the order stays a text, for whoever reads the column to find.
    const proof = this.#order || YEAR_FIRST.test(text) ? undefined : provenOrder([text]);
    this.#order ??= proof;
    const day = proof ? Number.NaN : dayOf(text, this.#order);
    if (!this.#addNumber(row, day)) return false;
    if (needsFloat64(day)) this.#long.push(row, day);
    this.#dateCount++;
    return true;
  }

  #settle(mark: DecimalMark | undefined): void {
    this.#mark = mark;
    this.#markCode = mark?.charCodeAt(0) ?? NO_MARK;
  }
}
