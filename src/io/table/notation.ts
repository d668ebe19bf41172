// How a column wrote its numbers and dates. A model keeps it, to settle what a later table leaves in doubt.
import { z } from "zod";
import { type DecimalMark, hasTwoReadings } from "./cells.ts";
import type { Column } from "./column.ts";
import { isDate, provenOrder } from "./dates.ts";
import { emptied } from "./missing.ts";
import { hasGuessedMark, markOf } from "./parse.ts";
import type { Table } from "./table.ts";

export const notationSchema = z.strictObject({
  decimal: z.enum([".", ","]).optional(),
  /** The other mark stood between thousands. */
  grouped: z.literal(true).optional(),
  /** No cell showed that the point is the decimal mark. */
  guessed: z.literal(true).optional(),
  dated: z.literal(true).optional(),
  order: z.enum(["day-first", "month-first"]).optional(),
  /** The user's own words for "no value". */
  missing: z.array(z.string()).readonly().optional(),
});

export type Notation = z.infer<typeof notationSchema>;

/** Undefined for a column that has no marks, no dates and no words of the user's for "no value". */
export function notationOf(table: Table, column: Column): Notation | undefined {
  const { missing } = column;
  return missing ? { ...marksOf(table, column), missing } : marksOf(table, column);
}

function marksOf(table: Table, column: Column): Notation | undefined {
  const { texts } = column;
  if (texts.some(isDate)) return { dated: true, order: column.order ?? provenOrder(texts) };
  if (!column.mark && !texts.some(hasTwoReadings)) return undefined;
  const decimal = markOf(table, column);
  const grouped = texts.some((text) => text.includes(decimal === "." ? "," : "."));
  const guessed = hasGuessedMark(table, column);
  return { decimal, ...(grouped && { grouped }), ...(guessed && { guessed }) };
}

/** `1.234` is 1.234 if training had decimal points there, and 1234 if it had points between thousands. */
function trainedMark({ texts }: Column, { decimal, grouped }: Notation): DecimalMark | undefined {
  if (!decimal || grouped) return decimal;
  return texts.every((text) => text.includes(decimal) || !hasTwoReadings(text)) ? decimal : undefined;
}

/** What the table's own cells prove comes first: it may have been saved in another country. */
export function asInTraining(
  table: Table,
  trained: (column: Column) => Notation | undefined,
  { keepOrder = false } = {},
): Table {
  const notations = table.columns.map((column) => trained(column) ?? {});
  const marksDiffer = table.columns.some(({ mark }, i) => mark && (notations[i].decimal ?? mark) !== mark);
  const columns = table.columns.map((read, i) => {
    const column = emptied(read, notations[i].missing);
    const mark = column.mark ?? (marksDiffer ? undefined : trainedMark(column, notations[i]));
    const { order } = notations[i];
    return { ...column, mark, order: order && !keepOrder ? (provenOrder(column.texts) ?? order) : order };
  });
  return { ...table, columns };
}
