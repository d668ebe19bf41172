// Reads the tables of an audit, joins them by id, and picks the rows to audit.

import { UNKNOWN } from "../arrays.ts";
import { SPLIT_NAMES, splitOf } from "../data/index.ts";
import { InputError, option } from "../errors.ts";
import {
  cellError,
  findColumn,
  IdIndex,
  idsOf,
  type ReadOptions,
  type Rows,
  readTable,
  type Table,
  tableOf,
} from "../io/index.ts";
import { counted, quoted } from "../wording.ts";
import type { AuditSettings } from "./options.ts";

export interface AuditTables {
  readonly decisions: Table;
  /** Holds the groups. Without a node table, it is `decisions` again. */
  readonly people: Table;
  /** For each row of `decisions`, its row in `people`; absent when they are one table. */
  readonly personOf?: Int32Array;
}

const given = (...names: (string | undefined)[]) => names.filter((name) => name !== undefined);

function joinById(decisions: Table, people: Table, id?: string): Int32Array {
  const column = (id === undefined ? undefined : findColumn(decisions, id)) ?? findColumn(decisions, "id");
  if (!column) {
    const names = [...new Set(given(id, "id"))].map(quoted).join(" or ");
    throw new InputError(
      `${decisions.name} has no column ${names} to join ${people.name} by. Name the shared column with ${option("id")}.`,
    );
  }
  const ids = idsOf(decisions, column.name);
  // Anything but the row numbers, all and in order, might be real ids, and would join the wrong people.
  if (id === undefined && (ids.length !== people.rowCount || ids.some((text, row) => text !== String(row)))) {
    throw new InputError(
      `The ids in ${decisions.name} are not the row numbers of ${people.name}. Name its id column with ${option("id")}.`,
    );
  }
  const index = new IdIndex(idsOf(people, id));
  const taken = new Uint8Array(people.rowCount);
  return Int32Array.from(ids, (text, row) => {
    const person = index.rowOf(text);
    if (person !== UNKNOWN && taken[person]++ === 0) return person;
    const problem =
      person === UNKNOWN
        ? `is not in ${people.name}. Check ${option("nodes")} and ${option("id")}.`
        : "repeats an earlier one. Keep one.";
    throw cellError(decisions, column, row, `the id ${quoted(text)} ${problem}`);
  });
}

export async function readAuditTables(settings: AuditSettings): Promise<AuditTables> {
  const {
    data,
    nodes,
    id,
    label,
    sensitive,
    score = [],
    prediction,
    split,
    decimal,
    signal,
    onProgress,
  } = settings;
  const read = async (name: string, source: string | Rows, plan: ReadOptions) => {
    const options: ReadOptions = {
      others: "skip",
      ...plan,
      mayHaveCommas: decimal === ",",
      signal,
      onProgress,
    };
    const table =
      typeof source === "string" ? await readTable(source, options) : tableOf(name, source, options);
    // Scores and people often come from two programs, so the option yields to what a column proves.
    return {
      ...table,
      columns: table.columns.map((column) => ({ ...column, mark: column.mark ?? decimal })),
    };
  };
  const own = given(...score, prediction, split);
  const decisions = await read("The table", data, {
    text: nodes === undefined ? [...own, ...given(label), ...sensitive] : own,
    optional: ["split", "prediction", ...(nodes === undefined ? [] : given(id, "id", label))],
    // Score columns that were not named are found once the classes are known.
    others: score.length === 0 && prediction === undefined ? "text" : "skip",
    remedy:
      nodes === undefined
        ? `Check the spelling, or pass a table of people that has it with ${option("nodes")}.`
        : undefined,
  });
  if (nodes === undefined) return { decisions, people: decisions };

  const mayLackLabel = label !== undefined && findColumn(decisions, label) !== undefined;
  const text = given(id, ...sensitive, mayLackLabel ? undefined : label);
  const people = await read("The node table", nodes, { text, optional: given(label) });
  return { decisions, people, personOf: joinById(decisions, people, id) };
}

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
