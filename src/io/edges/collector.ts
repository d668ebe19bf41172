// Checks edges against the node table as they arrive, from whatever source.

import { UNKNOWN } from "../../arrays.ts";
import { InputError, option } from "../../errors.ts";
import { counted, quoted } from "../../wording.ts";
import { IdIndex, type RowFinder, RowNumbers } from "../ids.ts";
import { cellText, cleanCell, fitsFloat32, provenMark, writtenNumber } from "../table/cells.ts";
import { EdgeList } from "./list.ts";
import { type EdgeOptions, NO_WEIGHT } from "./options.ts";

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
  readonly options: EdgeOptions;
  readonly list = new EdgeList();
  /** What was skipped, for the summary. */
  readonly notes: string[] = [];
  /** Known once an option or the format says that edges hold row numbers. */
  #firstRow: number | undefined;
  #index: RowFinder | undefined;

  constructor(nodes: Nodes, options: EdgeOptions) {
    this.nodes = nodes;
    this.options = options;
    this.#firstRow = options.firstRow;
  }

  get index(): RowFinder {
    const { ids, idColumn } = this.nodes;
    const holdsIds = idColumn !== undefined && this.#firstRow === undefined;
    this.#index ??= holdsIds ? new IdIndex(ids) : new RowNumbers(ids.length, this.#firstRow ?? 0);
    return this.#index;
  }

  /** Edges hold row numbers, and nothing has said that they count from 0. */
  get assumesFirstRow(): boolean {
    return this.nodes.idColumn === undefined && this.#firstRow === undefined;
  }

  readonly isId = (field: unknown) => this.index.rowOf(field) !== UNKNOWN;

  /** For formats that hold positions by definition, as a matrix does. Call it before any edge is added. */
  countRowsFrom(firstRow: number, path: string): void {
    if (this.#firstRow !== undefined) return;
    const { name, ids, idColumn } = this.nodes;
    const isPosition = (id: string) => Number(id) >= firstRow && Number(id) < firstRow + ids.length;
    if (
      idColumn !== undefined &&
      ids.every(isPosition) &&
      ids.some((id, row) => Number(id) !== firstRow + row)
    ) {
      throw new InputError(
        `${path}: do its numbers mean the rows of ${name}, or the ids in ${quoted(idColumn)}? Both fit. ` +
          `For the rows, pass ${option("firstRow", firstRow)}; for the ids, sort the table by them.`,
      );
    }
    this.#firstRow = firstRow;
    this.#index = undefined;
  }

  /** A matrix has a row and a column for each row of the table. */
  checkSquare(path: string, rows: number, columns: number): void {
    const { name, ids } = this.nodes;
    if (rows === ids.length && columns === ids.length) return;
    throw new InputError(
      `${path} is a matrix of ${rows} × ${columns}, and ${name} has ${counted(ids.length, "row")}. ` +
        "Give it a row and a column for each, in the same order.",
    );
  }

  /** `place` says where the edge stands, should it be wrong. */
  add(source: unknown, target: unknown, weight: unknown, place: () => string): void {
    const given = this.options.edgeWeight === NO_WEIGHT ? undefined : weight;
    this.list.add(this.#rowOf(source, place), this.#rowOf(target, place), weightOf(given, place));
  }

  #rowOf(id: unknown, place: () => string): number {
    const row = this.index.rowOf(id);
    if (row !== UNKNOWN) return row;
    const { name, ids, idColumn } = this.nodes;
    const text = cellText(id);
    if (text === "") throw new InputError(`${place()}: an edge needs two ids. Complete it or remove it.`);
    const first = this.#firstRow ?? 0;
    const otherStart = Number(text) === (first === 0 ? ids.length : 0);
    const problem =
      this.index instanceof IdIndex
        ? `is not in column ${quoted(idColumn ?? "")} of ${name}. Add its row, or remove the edge.`
        : `is no row of ${name}, whose rows count from ${first} to ${first + ids.length - 1}. ` +
          (otherStart ? `If edges count from ${1 - first}, pass ${option("firstRow", 1 - first)}. ` : "") +
          `If edges hold ids, name their column with ${option("id")}.`;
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
    `${place()}: the weight ${quoted(text)} is not a number from 0 up. ` +
      `Correct it, remove the edge, or ignore all weights with ${option("edgeWeight", NO_WEIGHT)}.`,
  );
}
