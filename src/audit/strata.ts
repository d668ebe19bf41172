// Splits an audit's rows by model, month or any other column, and refuses to pool what must stay apart.

import { type Categories, UNKNOWN } from "../arrays.ts";
import { type Attribute, groupsOf } from "../data/index.ts";
import { InputError, option } from "../errors.ts";
import { columnOf, findColumn, nameKey } from "../io/index.ts";
import { quoted } from "../wording.ts";
import { type AuditSettings, strataColumns } from "./options.ts";
import { type AuditTables, aligned, idError, MODEL_COLUMNS } from "./tables.ts";

/** For each row of the decisions, its stratum. */
export function strataOf(tables: AuditTables, settings: AuditSettings): Attribute | undefined {
  const names = strataColumns(settings);
  if (names.length === 0) return undefined;
  const table = names.every((name) => findColumn(tables.decisions, name)) ? tables.decisions : tables.people;
  const strata = groupsOf(table, { sensitive: names, cut: settings.cut, categorical: names, noGroup: [] });
  const column = names.map((name) => columnOf(table, name).name).join(" & ");
  return { column, names: strata.names, codes: aligned(tables, table, strata.codes) };
}

function checkOneModel({ decisions }: AuditTables, settings: AuditSettings): void {
  const { label, sensitive = [], score = [], prediction } = settings;
  const used = [label, prediction, ...sensitive, ...score].map((name) => nameKey(name ?? ""));
  for (const column of MODEL_COLUMNS.flatMap((name) => findColumn(decisions, name) ?? [])) {
    // The first text is the empty one.
    const count = column.texts.length - 1;
    if (count < 2 || used.includes(nameKey(column.name))) continue;
    throw new InputError(
      `${decisions.name}, column ${quoted(column.name)} has ${count} values. Pooling the decisions of several models can hide a gap. ` +
        `Audit each with ${option("by", column.name)}, or pass ${option("by", "none")} if these rows belong together.`,
    );
  }
}

/** Each person may appear once in each stratum. Without ids, a column of models is the sign that they do not. */
export function checkNotPooled(
  tables: AuditTables,
  strata: Categories | undefined,
  settings: AuditSettings,
): void {
  const { decisions, ids } = tables;
  if (!ids && !settings.by) checkOneModel(tables, settings);
  if (!ids) return;
  // Rows are taken a stratum at a time, so one mark per person is enough.
  const lastRow = new Int32Array(Math.max(decisions.rowCount + 1, tables.people.rowCount));
  const all = new Int32Array(decisions.rowCount).map((_, row) => row);
  for (const { rows } of strata ? divided(all, strata) : [{ rows: all }]) {
    lastRow.fill(UNKNOWN);
    for (const row of rows) {
      const earlier = lastRow[ids.people[row]];
      lastRow[ids.people[row]] = row;
      if (earlier === UNKNOWN) continue;
      const remedy = `Keep one row per person or, if the table holds several models or dates, name their column with ${option("by")}.`;
      throw idError(decisions, ids.column, row, `is also on ${decisions.place(earlier)}. ${remedy}`);
    }
  }
}

/** The rows of each stratum that has any. */
export function divided(rows: Int32Array, { names, codes }: Categories) {
  const parts = names.map((value) => ({ value, rows: [] as number[] }));
  for (const row of rows) parts[codes[row]]?.rows.push(row);
  return parts
    .filter((part) => part.rows.length > 0)
    .map((part) => ({ ...part, rows: Int32Array.from(part.rows) }));
}
