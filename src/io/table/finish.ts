// The last step of every reader: from columns as they were built to a table.

import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../errors.ts";
import { listed, quoted } from "../../wording.ts";
import type { Column, ColumnBuilder } from "./column.ts";
import { withoutMissingWords } from "./missing.ts";
import type { ReadOptions, Table } from "./table.ts";
import { endsInTotals } from "./totals.ts";

export const repeatedColumn = (place: string, name: string) =>
  new InputError(`${place} has two columns named ${quoted(name)}, with different cells. Rename one.`);

/** `lastRow` is given where a spreadsheet may have added totals. */
export function finishTable(
  frame: Omit<Table, "columns">,
  builders: readonly (ColumnBuilder | undefined)[],
  options: ReadOptions,
  lastRow?: readonly string[],
): Table {
  const { name, rowCount } = frame;
  if (rowCount === 0) throw new InputError(`${name} has no rows. Give it one row per person.`);
  const built = builders.map((builder) => builder?.finish(rowCount));
  if (lastRow && endsInTotals(lastRow, built, rowCount))
    throw new InputError(
      `${name}, ${frame.place(rowCount - 1)} is a row of totals, not a person. Remove it.`,
    );

  const byName = new Map<string, Column>();
  const repeated: string[] = [];
  for (const column of built) {
    if (!column) continue;
    const earlier = byName.get(column.name);
    if (!earlier) byName.set(column.name, column);
    else if (isDeepStrictEqual(earlier, column)) repeated.push(column.name);
    else throw repeatedColumn(name, column.name);
  }
  const notes =
    repeated.length > 0 ? [...frame.notes, `Read once the repeated ${listed(repeated)}.`] : frame.notes;
  return { ...frame, notes, columns: withoutMissingWords([...byName.values()], options) };
}
