// Encodes newcomers, from one row object or from a table.

import { UNKNOWN } from "../../arrays.ts";
import { encode, encoder, groupsBy, rowReaderFor, type UnlinkedGraph } from "../../data/index.ts";
import { InputError } from "../../errors.ts";
import { ColumnNames, cellText, cleanCell, type Id, tableOfRow } from "../../io/index.ts";
import type { ModelState } from "../model-file.ts";
import { farValueNotes, inputOf } from "../model-input.ts";
import { matchGroups } from "../saved-groups.ts";

export interface Newcomer {
  readonly id?: string;
  readonly features: Float32Array;
  /** Its features as the k-nearest rule reads them. */
  readonly linking?: Float32Array;
  readonly group: number;
}

function idIn(row: Readonly<Record<string, unknown>>, column: string | undefined): unknown {
  if (column === undefined) return undefined;
  const keys = Object.keys(row);
  return row[Object.hasOwn(row, column) ? column : keys[new ColumnNames("The row", keys).find(column) ?? -1]];
}

/** The id is the given one, or else the row's own. */
export function rowReader(state: ModelState, idColumn = state.encoding.id) {
  const { encoding, linkRule, groupRule, groupNames } = state;
  const readRow = rowReaderFor(state);
  const encodeRow = encoder(encoding);
  const encodeForLinks = linkRule.kind === "nearest" ? encoder(linkRule.encoding) : undefined;
  return (given: object, id?: Id): { newcomer: Newcomer; notes: string[] } => {
    if (typeof given !== "object" || given === null)
      throw new InputError("Give the row as { column: value }.");
    const row = given as Readonly<Record<string, unknown>>;
    const table = groupRule && tableOfRow("The row", row, { optional: groupRule.sensitive, others: "skip" });
    const groups = table && matchGroups(groupsBy(table, groupRule), groupNames);
    const cells = readRow(row);
    const encoded = encodeRow(cells);
    const newcomer = {
      id: cleanCell(cellText(id ?? idIn(row, idColumn))) || undefined,
      features: encoded.values,
      linking: encodeForLinks?.(cells).values,
      group: groups?.codes[0] ?? UNKNOWN,
    };
    return {
      newcomer,
      notes: [...encoded.notes, ...farValueNotes(encoded, encoding), ...(groups?.notes ?? [])],
    };
  };
}

export function tableReader(state: ModelState, rows: UnlinkedGraph) {
  const { ids, features, groups, notes } = inputOf(rows, state);
  const linking =
    state.linkRule.kind === "nearest" ? encode(rows, state.linkRule.encoding).values : undefined;
  const rowOf = (values: Float32Array, row: number) => {
    const width = values.length / rows.nodeCount;
    return values.slice(row * width, (row + 1) * width);
  };
  const newcomerAt = (row: number): Newcomer => ({
    id: rows.schema.id === undefined ? undefined : ids[row],
    features: rowOf(features, row),
    linking: linking && rowOf(linking, row),
    group: groups?.[row] ?? UNKNOWN,
  });
  return { newcomerAt, notes };
}
