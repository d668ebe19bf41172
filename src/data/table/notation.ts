// How a column wrote its numbers and dates. A model keeps it, to settle what a later table leaves in doubt.
import { z } from "zod";
import { type DecimalMark, hasTwoReadings } from "./cells.ts";
import type { Column } from "./column.ts";
import { provenOrder } from "./dates.ts";
import { hasGuessedMark, markOf } from "./parse.ts";
import type { Table } from "./table.ts";

export const notationSchema = z.strictObject({
  decimal: z.enum([".", ","]).optional(),
  /** The other mark stood between thousands. */
  grouped: z.literal(true).optional(),
  /** No cell showed that the point is the decimal mark. */
  guessed: z.literal(true).optional(),
  dates: z.enum(["day-first", "month-first"]).optional(),
});

export type Notation = z.infer<typeof notationSchema>;

/** Undefined for a column that has no marks and no dates with slashes. */
export function notationOf(table: Table, column: Column): Notation | undefined {
  const mark = markOf(table, column);
  const dates = column.order ?? provenOrder(column.texts);
  const marked = column.mark !== undefined || column.texts.some(hasTwoReadings);
  if (!marked) return dates && { dates };
  const grouped = column.texts.some((text) => text.includes(mark === "." ? "," : "."));
  const guessed = hasGuessedMark(table, column);
  return { decimal: mark, ...(grouped && { grouped }), ...(guessed && { guessed }), ...(dates && { dates }) };
}

/** `1.234` is 1.234 if training had decimal points there, and 1234 if it had points between thousands. */
function trainedMark({ texts }: Column, { decimal, grouped }: Notation): DecimalMark | undefined {
  if (!decimal || grouped) return decimal;
  return texts.every((text) => text.includes(decimal) || !hasTwoReadings(text)) ? decimal : undefined;
}

/** What the table's own cells prove comes first: it may have been saved in another country. */
export function asInTraining(table: Table, trained: (column: Column) => Notation | undefined): Table {
  const notations = table.columns.map((column) => trained(column) ?? {});
  const marksDiffer = table.columns.some(({ mark }, i) => mark && (notations[i].decimal ?? mark) !== mark);
  const columns = table.columns.map((column, i) => ({
    ...column,
    mark: column.mark ?? (marksDiffer ? undefined : trainedMark(column, notations[i])),
    order: notations[i].dates && (provenOrder(column.texts) ?? notations[i].dates),
  }));
  return { ...table, columns };
}
