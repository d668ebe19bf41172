// One column while it is read: plain numbers go straight to float32, and each other text is kept once.
import { resized } from "../arrays.ts";
import { cellText, cleanCell, type DecimalMark, plainNumber, provenMark } from "./cells.ts";

export interface Column {
  readonly name: string;
  /** The distinct cells that are not in `numbers`. The first is "". */
  readonly texts: readonly string[];
  /** Per row, an index into `texts`. Absent when all would be 0. */
  readonly codes?: Int32Array;
  /** Per row, the plain number or NaN. Absent when the column was read as text. */
  readonly numbers?: Float32Array;
  /** The decimal mark, if an option or one of the cells settled it. */
  readonly mark?: DecimalMark;
}

export class ColumnBuilder {
  readonly #name: string;
  readonly #texts = [""];
  readonly #codeOf = new Map([["", 0]]);
  readonly #likelyMark: DecimalMark | undefined;
  #codes: Int32Array | undefined;
  #numbers: Float32Array | undefined;
  #mark: DecimalMark | undefined;
  /** Until the mark is known, only whole numbers count as plain. */
  #markCode = -1;
  #capacity = 0;

  constructor(name: string, asText: boolean, mark?: DecimalMark, likelyMark?: DecimalMark) {
    this.#name = name;
    this.#numbers = asText ? undefined : new Float32Array(0);
    this.#likelyMark = likelyMark;
    this.#settle(mark);
  }

  reserve(rows: number): void {
    if (rows <= this.#capacity) return;
    this.#capacity = Math.max(rows, 2 * this.#capacity);
    this.#numbers &&= resized(this.#numbers, this.#capacity);
    this.#codes &&= resized(this.#codes, this.#capacity);
  }

  addCell(row: number, cell: string): void {
    if (this.#numbers) {
      const value = plainNumber(cell, 0, cell.length, this.#markCode);
      if (this.#addNumber(this.#numbers, row, value) || cell === "") return;
    }
    this.#addText(row, cell);
  }

  addValue(row: number, value: unknown): void {
    if (typeof value === "number" && this.#numbers && this.#addNumber(this.#numbers, row, value)) return;
    this.addCell(row, cellText(value));
  }

  finish(rowCount: number): Column {
    return {
      name: this.#name,
      texts: this.#texts,
      codes: this.#codes?.subarray(0, rowCount),
      numbers: this.#numbers?.subarray(0, rowCount),
      mark: this.#mark,
    };
  }

  #addNumber(numbers: Float32Array, row: number, value: number): boolean {
    const fits = Math.abs(value) < 3.4e38;
    numbers[row] = fits ? value : Number.NaN;
    return fits;
  }

  #addText(row: number, cell: string): void {
    const text = cleanCell(cell);
    if (this.#numbers && text !== cell) this.addCell(row, text);
    else {
      this.#codes ??= new Int32Array(this.#capacity);
      this.#codes[row] = this.#codeOf.get(text) ?? this.#newCode(text);
    }
  }

  #newCode(cell: string): number {
    // A long slice would keep its whole piece of the file alive.
    const text = ` ${cell}`.slice(1);
    const code = this.#texts.push(text) - 1;
    this.#codeOf.set(text, code);
    if (!this.#mark && /[.,]\d/.test(text)) {
      const doubtful = code > 1000 && !text.includes(",");
      this.#settle(provenMark(text) ?? (doubtful ? this.#likelyMark : undefined));
    }
    return code;
  }

  #settle(mark: DecimalMark | undefined): void {
    this.#mark = mark;
    this.#markCode = mark?.charCodeAt(0) ?? -1;
  }
}
