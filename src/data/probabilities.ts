// Reads groups that are given as probabilities, a column each, as estimates from surname and address are.

import { type Categories, recoded, UNKNOWN } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import { cellError, checkLimit, columnOf, LIMITS, nameKey, numbersOf, type Table } from "../io/index.ts";
import { listed, quoted } from "../wording.ts";
import { placeOf } from "./cuts.ts";
import type { Attribute } from "./graph.ts";

/** How far rounding may move a row's total. */
const TOLERANCE = 0.05;
const REMEDY = "Give a probability, or leave all of the row's probabilities empty.";

/** The groups are named after the columns. A person whose group is `stated` is in that one for certain. */
export function membershipsOf(table: Table, columnNames: readonly string[], stated?: Attribute) {
  const names = columnNames.map((name) => columnOf(table, name).name);
  if (names.length < 2) {
    throw new InputError(
      `${option("groupProbabilities")} needs a column for each group, so two or more. Add one for the rest.`,
    );
  }
  checkLimit(table.name, names.length, LIMITS.groups, "groups", "Merge some of their columns.");
  const memberships = probabilitiesIn(table, names);
  const codes = stated ? statedCodes(table, stated, names) : new Int32Array(table.rowCount).fill(UNKNOWN);
  const width = names.length;
  codes.forEach((group, row) => {
    if (group !== UNKNOWN) memberships.fill(0, row * width, (row + 1) * width)[row * width + group] = 1;
  });
  const groups: Categories = { names, codes };
  return { groups, memberships };
}

/** How many members each group is expected to have. */
export function expectedSizes(memberships: Float32Array, groupCount: number): number[] {
  const sizes = new Array<number>(groupCount).fill(0);
  for (let cell = 0; cell < memberships.length; cell++) sizes[cell % groupCount] += memberships[cell];
  return sizes;
}

/** [rows, groups], with each row scaled to sum to 1. */
function probabilitiesIn(table: Table, names: readonly string[]): Float32Array {
  const width = names.length;
  const probabilities = new Float32Array(table.rowCount * width);
  const totals = new Float64Array(table.rowCount);
  names.forEach((name, group) => {
    const column = columnOf(table, name);
    const values = numbersOf(table, column, REMEDY);
    for (let row = 0; row < values.length; row++) {
      if (values[row] < 0) throw cellError(table, column, row, `the number is negative. ${REMEDY}`);
      probabilities[row * width + group] = values[row] || 0;
      totals[row] += values[row] || 0;
    }
  });
  checkTotals(table, names, totals);
  return probabilities.map(
    (probability, cell) => probability && probability / totals[Math.floor(cell / width)],
  );
}

function checkTotals(table: Table, names: readonly string[], totals: Float64Array): void {
  const first = totals.find((total) => total > 0);
  if (first === undefined) throw new InputError(`${table.name} has no probability in ${listed(names)}.`);
  const whole = first > 10 ? 100 : 1;
  const wrong = totals.findIndex((total) => total > 0 && Math.abs(total / whole - 1) > TOLERANCE);
  if (wrong < 0) return;
  throw new InputError(
    `${table.name}, ${table.place(wrong)}: ${listed(names)} sum to ${Number(totals[wrong].toPrecision(3))}, ` +
      `and should sum to ${whole}. Name the column of every group in ${option("groupProbabilities")}.`,
  );
}

/** The value `White` belongs to the column `white`, or else to the only one with that word, as `p_white`. */
function statedCodes(table: Table, stated: Attribute, names: readonly string[]): Int32Array {
  const wordsOf = (text: string) =>
    ` ${text
      .split(/[^\p{L}\p{N}]+/u)
      .map(nameKey)
      .join(" ")} `;
  const groups = stated.names.map((value) => {
    const same = names.filter((name) => nameKey(name) === nameKey(value));
    const fitting = same.length > 0 ? same : names.filter((name) => wordsOf(name).includes(wordsOf(value)));
    if (fitting.length === 1) return names.indexOf(fitting[0]);
    throw new InputError(
      `${placeOf(table, stated.column)}: which of ${listed(names)} is the group ${quoted(value)}? ` +
        `Name its column of probabilities after it, or name it in ${option("noGroup")}.`,
    );
  });
  return recoded(stated.codes, groups);
}
