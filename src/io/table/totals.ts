// Tells a spreadsheet's last row of totals from a person whose first cell is the word "total".
import { cleanCell, writtenNumber } from "./cells.ts";
import type { Column } from "./column.ts";

const TOTALS = /^((grand |sub-?)?totals?|sum|summe|gesamt):?$/i;

/** `columns` has a gap where a column was skipped. */
export function endsInTotals(
  lastRow: readonly string[],
  columns: readonly (Column | undefined)[],
  rowCount: number,
): boolean {
  const cells = lastRow.map(cleanCell);
  const first = cells.findIndex((cell) => cell !== "");
  if (rowCount < 2 || !TOTALS.test(cells[first] ?? "")) return false;
  const last = rowCount - 1;
  const codes = columns[first]?.codes;
  if (codes && codes.indexOf(codes[last]) < last) return false;

  const others = columns.filter((column, at): column is Column => column !== undefined && at !== first);
  if (others.some((column) => firstEmptyRow(column, rowCount) === last)) return true;
  const sums = others.map((column) => summed(column, last)).filter(({ own }) => !Number.isNaN(own));
  const isNear = (own: number, expected: number) => Math.abs(own - expected) <= 0.005 * Math.abs(expected);
  return (
    sums.some(({ own, total, largest }) => isNear(own, total) && Math.abs(own) > largest) ||
    (sums.length > 0 && sums.every(({ own, total, count }) => isNear(own, total / count)))
  );
}

function firstEmptyRow({ codes, numbers }: Column, rowCount: number): number {
  for (let row = 0; row < rowCount; row++)
    if (!codes?.[row] && Number.isNaN(numbers?.[row] ?? Number.NaN)) return row;
  return -1;
}

/** The last row's own number, beside those above it. */
function summed({ texts, codes, numbers, mark = "." }: Column, last: number) {
  const written = texts.map((text) => writtenNumber(text, mark));
  const valueAt = (row: number) => (codes?.[row] ? written[codes[row]] : (numbers?.[row] ?? Number.NaN));
  let [total, count, largest] = [0, 0, 0];
  for (let row = 0; row < last; row++) {
    const value = valueAt(row);
    if (Number.isNaN(value)) continue;
    total += value;
    count++;
    largest = Math.max(largest, Math.abs(value));
  }
  return { own: valueAt(last), total, count, largest };
}
