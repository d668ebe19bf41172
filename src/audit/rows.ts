// Picks the rows to audit, by their part of the split.
import { SPLIT_NAMES, splitOf } from "../data/index.ts";
import { InputError, option } from "../errors.ts";
import { findColumn, type Table } from "../io/index.ts";
import { counted } from "../wording.ts";
import type { AuditSettings } from "./options.ts";

/** The rows of the chosen part of the split, and the part's name unless it is all of them. */
export function chooseRows(
  decisions: Table,
  { rows, split = "split" }: AuditSettings,
): { rows: Int32Array; part?: string } {
  const all = new Int32Array(decisions.rowCount).map((_, row) => row);
  const column = findColumn(decisions, split);
  if (rows === "all" || (!column && rows === undefined)) return { rows: all };

  const part = rows ?? "test";
  const remedy = `To audit every row, pass ${option("rows", "all")}.`;
  if (!column)
    throw new InputError(
      `${decisions.name} has no column that marks ${part} rows. Name it with ${option("split")}. ${remedy}`,
    );
  let parts: Uint8Array;
  try {
    parts = splitOf(decisions, column.name);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${error.message} ${remedy}`) : error;
  }
  const code = SPLIT_NAMES.indexOf(part);
  const chosen = all.filter((row) => parts[row] === code);
  if (chosen.length > 0) return { rows: chosen, part };
  throw new InputError(
    `${decisions.name} marks none of its ${counted(all.length, "row")} as ${part}. ${remedy}`,
  );
}
