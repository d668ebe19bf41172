// Reads the tables of an audit, and joins them by id.

import { pickRows, type RowValues, UNKNOWN } from "../arrays.ts";
import { InputError, option } from "../errors.ts";
import {
  type Column,
  cellError,
  columnOf,
  findColumn,
  IdIndex,
  idsOf,
  type ReadOptions,
  type Rows,
  readTable,
  type Table,
  tableReadingOf,
} from "../io/index.ts";
import { quoted } from "../wording.ts";
import { type AuditSettings, strataColumns } from "./options.ts";

export interface AuditTables {
  readonly decisions: Table;
  /** Holds the groups. Without a node table, it is `decisions` again. */
  readonly people: Table;
  /** The decisions' id column, and a number for each row's person: with a node table, their row in it. */
  readonly ids?: { readonly column: Column; readonly people: Int32Array };
}

/** Columns that mark several models' scores in one table. A match only leads to a question. */
export const MODEL_COLUMNS = ["model", "model_id", "model_name", "model_version"];

const ROWS_PER_PAUSE = 10_000;

const given = (...names: (string | undefined)[]) => names.filter((name) => name !== undefined);

export function idError(table: Table, column: Column, row: number, problem: string): InputError {
  return cellError(table, column, row, `the id ${quoted(column.texts[column.codes?.[row] ?? 0])} ${problem}`);
}

/** Each row's id, as an index into the column's texts. */
function idCodes(table: Table, column: Column): Int32Array {
  const empty = column.codes?.indexOf(0) ?? 0;
  if (column.codes && empty < 0) return column.codes;
  throw cellError(table, column, empty, "the id is empty. Give each row an id.");
}

async function joinById(decisions: Table, people: Table, { id, pause }: AuditSettings) {
  const column = (id === undefined ? undefined : findColumn(decisions, id)) ?? findColumn(decisions, "id");
  if (!column) {
    const names = [...new Set(given(id, "id"))].map(quoted).join(" or ");
    throw new InputError(
      `${decisions.name} has no column ${names} to join ${people.name} by. Name the shared column with ${option("id")}.`,
    );
  }
  const codes = idCodes(decisions, column);
  const { texts } = column;
  // Anything but the row numbers, all and in order, might be real ids, and would join the wrong people.
  const areRowNumbers = () =>
    codes.length === people.rowCount && codes.every((code, row) => texts[code] === String(row));
  if (id === undefined && !areRowNumbers()) {
    throw new InputError(
      `The ids in ${decisions.name} are not the row numbers of ${people.name}. Name its id column with ${option("id")}.`,
    );
  }
  await pause();
  const known = idsOf(people, id);
  await pause();
  const index = new IdIndex(known);
  const rows = new Int32Array(codes.length);
  for (let row = 0; row < rows.length; row++) {
    if (row % ROWS_PER_PAUSE === 0) await pause();
    rows[row] = index.rowOf(texts[codes[row]]);
    if (rows[row] === UNKNOWN)
      throw idError(
        decisions,
        column,
        row,
        `is not in ${people.name}. Check ${option("nodes")} and ${option("id")}.`,
      );
  }
  return { column, people: rows };
}

async function read(name: string, source: string | Rows, plan: ReadOptions, settings: AuditSettings) {
  const { decimal, score = ["score"], groupProbabilities = [], weight } = settings;
  const options: ReadOptions = {
    others: "skip",
    exact: given(...score, ...groupProbabilities, weight),
    ...plan,
    ...tableReadingOf(settings),
    decimal: undefined,
    mayHaveCommas: decimal === ",",
  };
  const table = await readTable(source, options, name);
  // Scores and people often come from two programs, so the option yields to what a column proves.
  return { ...table, columns: table.columns.map((column) => ({ ...column, mark: column.mark ?? decimal })) };
}

export async function readAuditTables(settings: AuditSettings): Promise<AuditTables> {
  const {
    data,
    nodes,
    id,
    label,
    sensitive = [],
    groupProbabilities = [],
    score = [],
    prediction,
  } = settings;
  const own = given(...score, prediction, settings.split);
  const ofGroups = given(id, ...sensitive, ...groupProbabilities);
  const inEither = given(label, settings.weight, ...strataColumns(settings));
  const usual = ["split", "prediction", ...MODEL_COLUMNS];
  // Score columns that were not named are found once the classes are known.
  const others = score.length === 0 && prediction === undefined ? "numeric" : "skip";

  if (nodes === undefined) {
    const remedy = `Check the spelling, or pass a table of people that has it with ${option("nodes")}.`;
    const plan = { text: [...own, ...inEither, ...ofGroups], optional: usual, others, remedy } as const;
    const table = await read("The table", data, plan, settings);
    const column = id === undefined ? undefined : columnOf(table, id);
    return { decisions: table, people: table, ids: column && { column, people: idCodes(table, column) } };
  }
  const optional = [...usual, ...given(id, "id"), ...inEither];
  const decisions = await read("The table", data, { text: own, optional, others }, settings);
  const text = [...ofGroups, ...inEither.filter((name) => !findColumn(decisions, name))];
  const people = await read("The node table", nodes, { text, optional: inEither }, settings);
  return { decisions, people, ids: await joinById(decisions, people, settings) };
}

/** The node table if it has the column, or else the table of decisions. */
export const tableWith = ({ decisions, people }: AuditTables, name: string) =>
  findColumn(people, name) ? people : decisions;

/** From a value for each row of either table, one for each decision. */
export function aligned<Values extends RowValues>(
  { decisions, ids }: AuditTables,
  table: Table,
  values: Values,
): Values {
  return ids && table !== decisions ? pickRows(values, ids.people) : values;
}
