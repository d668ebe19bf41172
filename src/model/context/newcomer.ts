// Encodes newcomers, from one row object or from a table.

import { UNKNOWN } from "../../arrays.ts";
import {
  denseFeatures,
  type Encodable,
  type Encoded,
  type Encoding,
  encoder,
  groupsBy,
  rowReaderFor,
  type UnlinkedGraph,
} from "../../data/index.ts";
import { InputError } from "../../errors.ts";
import { ColumnNames, cellText, cleanCell, type Id, tableOfRow } from "../../io/index.ts";
import type { ModelState } from "../model-file.ts";
import { inputOf } from "../model-input.ts";
import { matchGroups } from "../saved-groups.ts";

export interface Newcomer {
  readonly id?: string;
  readonly cells: Float32Array;
  /** Its features as the k-nearest rule reads them. */
  readonly linking?: Float32Array;
  readonly group: number;
}

function idIn(row: Readonly<Record<string, unknown>>, column: string | undefined): unknown {
  if (column === undefined) return undefined;
  const keys = Object.keys(row);
  return row[Object.hasOwn(row, column) ? column : keys[new ColumnNames("The row", keys).find(column) ?? -1]];
}

function pointReader(encoding: Encoding): (table: Encodable) => Float32Array {
  const encodeTable = encoder(encoding);
  return (table) => denseFeatures(encodeTable(table).cells, encoding);
}

/** The id is the given one, or else the row's own. */
export function rowReader(state: ModelState, idColumn = state.encoding.id) {
  const { encoding, linkRule, groupRule, groupNames } = state;
  const readRow = rowReaderFor(state);
  const encodeRow = encoder(encoding);
  const pointOf = linkRule.kind === "nearest" ? pointReader(linkRule.encoding) : undefined;
  return (given: object, id?: Id): { newcomer: Newcomer } & Omit<Encoded, "cells"> => {
    if (typeof given !== "object" || given === null)
      throw new InputError("Give the row as { column: value }.");
    const row = given as Readonly<Record<string, unknown>>;
    const table = groupRule && tableOfRow("The row", row, { optional: groupRule.sensitive, others: "skip" });
    const groups = table && matchGroups(groupsBy(table, groupRule), groupNames);
    const cells = readRow(row);
    const encoded = encodeRow(cells);
    const newcomer = {
      id: cleanCell(cellText(id ?? idIn(row, idColumn))) || undefined,
      cells: encoded.cells,
      linking: pointOf?.(cells),
      group: groups?.codes[0] ?? UNKNOWN,
    };
    return {
      newcomer,
      far: encoded.far,
      notes: [...encoded.notes, ...(groups?.notes ?? [])],
    };
  };
}

export function tableReader(state: ModelState, rows: UnlinkedGraph) {
  const input = inputOf(rows, state);
  const { ids, cells, groups } = input;
  const linking = state.linkRule.kind === "nearest" ? pointReader(state.linkRule.encoding)(rows) : undefined;
  const rowOf = (values: Float32Array, row: number) => {
    const width = values.length / rows.nodeCount;
    return values.slice(row * width, (row + 1) * width);
  };
  const newcomerAt = (row: number): Newcomer => ({
    id: rows.schema.id === undefined ? undefined : ids[row],
    cells: rowOf(cells, row),
    linking: linking && rowOf(linking, row),
    group: groups?.[row] ?? UNKNOWN,
  });
  return { newcomerAt, input };
}
