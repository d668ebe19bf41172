// Checks edges against the node table as they arrive, from whatever source.

import { UNKNOWN } from "../../arrays.ts";
import { InputError, option } from "../../errors.ts";
import { quoted } from "../../wording.ts";
import { IdIndex } from "../ids.ts";
import { cellText, cleanCell, fitsFloat32, provenMark, writtenNumber } from "../table/cells.ts";
import { EdgeList } from "./list.ts";

/** The table that edges refer to. */
export interface Nodes {
  readonly name: string;
  readonly ids: readonly string[];
  /** Absent when the ids are row numbers. */
  readonly idColumn?: string;
}

export const isWeight = (weight: number) => weight >= 0 && fitsFloat32(weight);

export class EdgeCollector {
  readonly nodes: Nodes;
  readonly index: IdIndex;
  readonly list = new EdgeList();
  /** What was skipped, for the summary. */
  readonly notes: string[] = [];

  constructor(nodes: Nodes) {
    this.nodes = nodes;
    this.index = new IdIndex(nodes.ids);
  }

  /** `place` says where the edge stands, should it be wrong. */
  add(source: unknown, target: unknown, weight: unknown, place: () => string): void {
    this.list.add(this.#rowOf(source, place), this.#rowOf(target, place), weightOf(weight, place));
  }

  #rowOf(id: unknown, place: () => string): number {
    const row = this.index.rowOf(id);
    if (row !== UNKNOWN) return row;
    const { name, ids, idColumn } = this.nodes;
    const text = cellText(id);
    if (text === "") throw new InputError(`${place()}: an edge needs two ids. Complete it or remove it.`);
    const problem =
      idColumn === undefined
        ? `is no row of ${name}, whose rows count from 0 to ${ids.length - 1}. ` +
          `If edges hold ids, name their column with ${option("id")}.`
        : `is not in column ${quoted(idColumn)} of ${name}. Add its row, or remove the edge.`;
    throw new InputError(`${place()}: the node ${quoted(text)} ${problem}`);
  }
}

function weightOf(given: unknown, place: () => string): number {
  if (given === undefined) return 1;
  if (typeof given === "number" && isWeight(given)) return given;
  const text = cleanCell(String(given));
  // No weight is written with thousands, so a lone comma is a decimal mark.
  const weight = writtenNumber(text, provenMark(text) ?? (text.includes(",") ? "," : "."));
  if (isWeight(weight)) return weight;
  throw new InputError(
    `${place()}: the weight ${quoted(text)} is not a number from 0 up. Correct it, or remove the edge.`,
  );
}
