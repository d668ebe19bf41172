// Small helpers for typed arrays.

/** Marks a row whose label, group or category is not known. */
export const UNKNOWN = -1;

/** A value per row out of a list of names. */
export interface Categories {
  readonly names: readonly string[];
  /** Indices into `names`, or UNKNOWN. */
  readonly codes: Int32Array;
}

/** A copy with another length; new places hold zero. */
export function resized<Items extends Int32Array | Float32Array>(items: Items, length: number): Items {
  const copy = new (items.constructor as new (length: number) => Items)(length);
  copy.set(items.subarray(0, length));
  return copy;
}

export function joined(blocks: readonly Float32Array[]): Float32Array {
  if (blocks.length === 1) return blocks[0];
  const whole = new Float32Array(sum(blocks.map(({ length }) => length)));
  let filled = 0;
  for (const block of blocks) {
    whole.set(block, filled);
    filled += block.length;
  }
  return whole;
}

/** How many rows hold each code. Unknown rows are not counted. */
export function tally({ names, codes }: Categories): number[] {
  const counts = names.map(() => 0);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) counts[codes[row]]++;
  return counts;
}

/** Replaces each code by its entry in `table`. Unknown rows stay so. */
export function recoded(codes: Int32Array, table: readonly number[]): Int32Array {
  const result = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++)
    result[row] = codes[row] < 0 ? UNKNOWN : (table[codes[row]] ?? UNKNOWN);
  return result;
}

/** Without the names that no row holds. */
export function occurring(categories: Categories): Categories {
  const counts = tally(categories);
  let next = 0;
  const recode = counts.map((count) => (count > 0 ? next++ : UNKNOWN));
  const names = categories.names.filter((_, code) => counts[code] > 0);
  return { names, codes: recoded(categories.codes, recode) };
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at];
  return total / values.length;
}

/** Running totals, in place: from the length of each row, stored one place late, to where each starts. */
export function accumulate(lengths: Int32Array): Int32Array {
  for (let row = 1; row < lengths.length; row++) lengths[row] += lengths[row - 1];
  return lengths;
}

export type RowValues = Float32Array | Float64Array | Int32Array | Uint8Array;

/** The rows from 0 to `count` that pass the test, in order. */
export function rowsWhere(count: number, test: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(count);
  let found = 0;
  for (let row = 0; row < count; row++) if (test(row)) rows[found++] = row;
  return rows.slice(0, found);
}

/** The given rows of a row-major table. */
export function pickRows<Values extends RowValues>(values: Values, rows: Int32Array, width = 1): Values {
  const picked = new (values.constructor as new (length: number) => Values)(rows.length * width);
  (width === 1 ? pickValues : pickCells)(values, rows, picked, width);
  return picked;
}

function pickValues(values: RowValues, rows: Int32Array, picked: RowValues): void {
  for (let i = 0; i < rows.length; i++) picked[i] = values[rows[i]];
}

function pickCells(values: RowValues, rows: Int32Array, picked: RowValues, width: number): void {
  for (let i = 0; i < rows.length; i++) {
    const from = rows[i] * width;
    const to = i * width;
    // A view costs about as much as copying 32 cells one by one.
    if (width > 32) picked.set(values.subarray(from, from + width), to);
    else for (let cell = 0; cell < width; cell++) picked[to + cell] = values[from + cell];
  }
}

/** 0, 1, 2 and so on. */
export function everyRow(count: number): Int32Array {
  const rows = new Int32Array(count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}

export function joinedRows(first: Int32Array, second: Int32Array): Int32Array {
  const both = resized(first, first.length + second.length);
  both.set(second, first.length);
  return both;
}

/** Views of `size` rows each, and a last one of those that are left. */
export function blocksOf(rows: Int32Array, size: number): Int32Array[] {
  return Array.from({ length: Math.ceil(rows.length / size) }, (_, block) =>
    rows.subarray(block * size, (block + 1) * size),
  );
}

/**
 * Frees an array now, and leaves it empty. The collector does not see the device's memory, and so may wait
 * until well past the peak. A buffer that is sent to a closed port is dropped at once.
 */
export function discard({ buffer }: RowValues): void {
  if (!(buffer instanceof ArrayBuffer)) return;
  const { port1: port } = new MessageChannel();
  port.close();
  port.postMessage(undefined, [buffer]);
}

/** The first buffer that is emptied makes V8 compile all its optimised code again, which only a large one repays. */
export function discardIfLarge(values: RowValues): void {
  if (values.byteLength >= 2 ** 25) discard(values);
}
