// Row ids: checked when read, and matched as text first, then as numbers where that is exact and unambiguous.
import { UNKNOWN } from "../arrays.ts";
import { quoted } from "../wording.ts";
import { cellText, cleanCell } from "./table/cells.ts";
import { plainNumber } from "./table/digits.ts";
import { textsOf } from "./table/parse.ts";
import { cellError, columnOf, type Table } from "./table/table.ts";
import { TextIndex } from "./text-index.ts";

const AMBIGUOUS = -2;
/** Whole numbers below this are read exactly. */
const EXACT = 1e15;

/** The ids in a column, or the 0-based row numbers when none is named. */
export function idsOf(table: Table, name?: string): string[] {
  if (name === undefined) return rowNumbers(table.rowCount);
  const column = columnOf(table, name);
  const ids = textsOf(table, column);
  const empty = ids.indexOf("");
  const remedy = "Give each row its own id.";
  if (empty >= 0) throw cellError(table, column, empty, `the id is empty. ${remedy}`);
  // Each distinct text is kept once, beside the empty one.
  if (!column.numbers && column.texts.length > ids.length) return ids;
  const seen = new Set<string>();
  const repeat = ids.findIndex((id) => seen.size === seen.add(id).size);
  if (repeat < 0) return ids;
  const problem = `the id ${quoted(ids[repeat])} is also on ${table.place(ids.indexOf(ids[repeat]))}.`;
  throw cellError(table, column, repeat, `${problem} ${remedy}`);
}

function rowNumbers(count: number): string[] {
  const ids: string[] = [];
  for (let row = 0; row < count; row++) ids.push(`${row}`);
  return ids;
}

/** Gives the row that an id or a row number stands for, or UNKNOWN. */
export abstract class RowFinder {
  rowOf(id: unknown): number {
    const row = typeof id === "number" || typeof id === "bigint" ? this.byNumber(Number(id)) : UNKNOWN;
    if (row >= 0) return row;
    const text = cleanCell(cellText(id));
    const exact = this.rowAt(text, 0, text.length);
    // A spreadsheet may have given the id thousands separators.
    return exact === UNKNOWN && /^[1-9]\d{0,2}([,\s'’]\d{3})+$/.test(text)
      ? this.rowOf(text.replace(/\D/g, ""))
      : exact;
  }

  /** For the id that is text[start, end). */
  abstract rowAt(text: string, start: number, end: number): number;

  /** For an id that is a whole number. Negative where only its text can tell. */
  abstract byNumber(value: number): number;
}

export class RowNumbers extends RowFinder {
  readonly #count: number;
  readonly #first: number;

  constructor(count: number, first: number) {
    super();
    this.#count = count;
    this.#first = first;
  }

  rowAt(text: string, start: number, end: number): number {
    return this.byNumber(plainNumber(text, start, end));
  }

  byNumber(value: number): number {
    const row = value - this.#first;
    return row >>> 0 === row && row < this.#count ? row : UNKNOWN;
  }
}

export class IdIndex extends RowFinder {
  /** Rows by the id's number: an array for small numbers, a map for the rest. */
  readonly #small: Int32Array;
  readonly #large = new Map<number, number>();
  readonly #byText: TextIndex;

  constructor(ids: readonly string[]) {
    super();
    this.#byText = new TextIndex(ids);
    this.#small = new Int32Array(4 * ids.length + 1024).fill(UNKNOWN);
    ids.forEach((id, row) => {
      const value = plainNumber(id, 0, id.length);
      if (!Number.isInteger(value) || Math.abs(value) >= EXACT) return;
      const entry = this.byNumber(value) === UNKNOWN ? row : AMBIGUOUS;
      if (value >= 0 && value < this.#small.length) this.#small[value] = entry;
      else this.#large.set(value, entry);
    });
  }

  rowAt(text: string, start: number, end: number): number {
    // If just one id has this value, it is also the only one that could match as text.
    const row = this.byNumber(plainNumber(text, start, end));
    return row >= 0 ? row : this.#byText.find(text, start, end);
  }

  byNumber(value: number): number {
    if (value >>> 0 === value && value < this.#small.length) return this.#small[value];
    return Number.isNaN(value) ? UNKNOWN : (this.#large.get(value) ?? UNKNOWN);
  }
}
