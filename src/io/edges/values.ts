// Reads edges that arrive as values: from memory, Parquet or NumPy.

import { InputError, option } from "../../errors.ts";
import { listed, quoted } from "../../wording.ts";
import { isAboutEdges, type NamedArray, type SparseArray } from "../formats/arrays.ts";
import { DAMAGED, unreadable } from "../input/bytes.ts";
import { denseMatrix } from "../input/foreign.ts";
import { cellText } from "../table/cells.ts";
import { SLICE_ROWS, type ValueTable } from "../table/values.ts";
import { pacer } from "../watch.ts";
import type { EdgeCollector } from "./collector.ts";
import { namedColumns, unnamedColumns } from "./columns.ts";
import { SAMPLE_LINES } from "./layout.ts";
import { NO_WEIGHT } from "./options.ts";

export type Id = string | number | bigint;

/** Pairs with an optional weight, objects, or an array per field. */
export type Edges =
  | readonly (readonly Id[] | { readonly source: Id; readonly target: Id; readonly weight?: number })[]
  | { readonly source: ArrayLike<Id>; readonly target: ArrayLike<Id>; readonly weight?: ArrayLike<number> };

/** Calls `add` for each of `count` edges, with pauses. A wrong edge is placed as `${prefix} ${index}`. */
async function addEach(
  prefix: string,
  count: number,
  edges: EdgeCollector,
  add: (index: number, place: () => string) => void,
): Promise<void> {
  const pause = pacer(edges.options);
  let index = 0;
  const place = () => `${prefix} ${index}`;
  const addUpTo = (end: number) => {
    for (; index < end; index++) add(index, place);
  };
  while (index < count) {
    addUpTo(Math.min(index + SLICE_ROWS, count));
    await pause();
  }
}

export function fromMemory(given: Edges, edges: EdgeCollector): Promise<void> {
  if (Array.isArray(given)) {
    return addEach("Edge", given.length, edges, (index, place) => {
      const edge = given[index];
      if (!Array.isArray(edge)) edges.add(edge?.source, edge?.target, edge?.weight, place);
      else if (edge.length <= 3) edges.add(edge[0], edge[1], edge[2], place);
      else
        throw new InputError(
          `${place()} has more than two ids and a weight. Give one [source, target] per edge.`,
        );
    });
  }
  const { source, target, weight } = given as Exclude<Edges, readonly unknown[]>;
  const count = source?.length;
  if (count === undefined || target?.length !== count || (weight ?? source).length !== count)
    throw new InputError(`In ${option("edges")}, source, target and weight must be arrays of one length.`);
  return addEach("Edge", count, edges, (at, place) => edges.add(source[at], target[at], weight?.[at], place));
}

/** Steps through a column one value at a time, a chunk in hand. */
async function cursorOn(table: ValueTable, column: number) {
  const chunks = (async function* () {
    yield* table.chunksOf(column);
  })();
  const cursor = {
    chunk: [] as ArrayLike<unknown>,
    at: 0,
    async refill() {
      if (cursor.at < cursor.chunk.length) return;
      cursor.chunk = (await chunks.next()).value ?? [];
      cursor.at = 0;
    },
  };
  await cursor.refill();
  return cursor;
}

export async function fromColumns(path: string, table: ValueTable, edges: EdgeCollector): Promise<void> {
  const { headings, rowCount } = table;
  if (rowCount === 0) return;
  const cursors = [];
  for (const column of headings.keys()) cursors.push(await cursorOn(table, column));
  const samples = cursors.map(({ chunk }) => Array.prototype.slice.call(chunk, 0, SAMPLE_LINES));
  const header = headings.map((name) => (name.startsWith("__index_level_") ? "" : name));
  const columns = namedColumns(path, header, (column) => samples[column].every(edges.isId), edges);
  const [source, target] = [cursors[columns.source], cursors[columns.target]];
  const weight = columns.weight === undefined ? undefined : cursors[columns.weight];
  const used = weight ? [source, target, weight] : [source, target];

  const pause = pacer(edges.options);
  let row = 0;
  const place = () => `${path}, row ${row}`;
  while (row < rowCount) {
    for (const cursor of used) await cursor.refill();
    const run = Math.min(SLICE_ROWS, ...used.map(({ chunk, at }) => chunk.length - at));
    if (run === 0) throw unreadable(path, DAMAGED);
    for (const end = row + run; row < end; row++)
      edges.add(source.chunk[source.at++], target.chunk[target.at++], weight?.chunk[weight.at++], place);
    await pause();
  }
}

/** A SciPy matrix, PyG's `edge_index`, or any array of pairs. */
export async function fromArrays(path: string, arrays: readonly NamedArray[], edges: EdgeCollector) {
  const isWeights = ({ name }: NamedArray) => /^edge_(weights?|attr)$/.test(name);
  const candidates =
    arrays.length === 1 ? arrays : arrays.filter((each) => isAboutEdges(each) && holdsEdges(each));
  const [array, second] = candidates.length > 1 ? candidates.filter((each) => !isWeights(each)) : candidates;
  if (!array || second) {
    const names = listed(arrays.map(({ name }) => name));
    throw new InputError(`${path}: it is not clear which of ${names} holds the edges. Name one edge_index.`);
  }
  if ("entries" in array) return fromMatrix(path, array, edges);

  const { name, rows, columns, cell } = array;
  if (rows === columns && rows > 3) throw denseMatrix(path, "numpy.load(path)");
  if (!holdsEdges(array))
    throw new InputError(
      `${path}: ${quoted(name)} is ${rows} × ${columns}. Give edges as 2 × N, or as N × 2.`,
    );
  const count = rows === 2 ? columns : rows;
  const field = (edge: number, place: number) => (rows === 2 ? cell(place, edge) : cell(edge, place));
  const isPosition = (edge: number) =>
    [0, 1].every((end) => Number(field(edge, end)) < edges.nodes.ids.length);
  const sample = Array.from({ length: Math.min(count, SAMPLE_LINES) }, (_, edge) => edge);
  if (name === "edge_index" && sample.every(isPosition)) edges.countRowsFrom(0, path);

  const width = rows === 2 ? 2 : columns;
  const fields = sample.map((edge) =>
    Array.from({ length: width }, (_, place) => cellText(field(edge, place))),
  );
  const own = width > 2 && count > 0 ? unnamedColumns(path, fields, edges).weight : undefined;
  const weights = width === 2 ? weightsAmong(path, arrays, count, edges) : undefined;
  return addEach(`${path}, edge`, count, edges, (edge, place) => {
    const weight = own === undefined ? weights?.cell(edge, 0) : field(edge, own);
    edges.add(field(edge, 0), field(edge, 1), weight, place);
  });
}

const holdsEdges = (array: NamedArray) =>
  "entries" in array || array.rows === 2 || [2, 3].includes(array.columns);

/** `edge_attr` may be anything, so it weighs only on request. */
function weightsAmong(path: string, arrays: readonly NamedArray[], count: number, edges: EdgeCollector) {
  const weight = edges.options.edgeWeight;
  const found = arrays.find(({ name }) =>
    weight === undefined ? /^edge_weights?$/.test(name) : name === weight,
  );
  if (found && "cell" in found && found.rows === count && found.columns === 1) return found;
  if (found || (weight !== undefined && weight !== NO_WEIGHT))
    throw new InputError(
      `${path} needs an array ${quoted(found?.name ?? weight ?? "")} with one weight for each edge.`,
    );
  if (weight === undefined && arrays.some(({ name }) => name === "edge_attr"))
    edges.notes.push(`Ignored "edge_attr". If it is a weight, name it in ${option("edgeWeight")}.`);
  return undefined;
}

async function fromMatrix(path: string, matrix: SparseArray, edges: EdgeCollector): Promise<void> {
  edges.checkSquare(path, matrix.rows, matrix.columns);
  edges.countRowsFrom(0, path);
  const first = edges.options.firstRow ?? 0;
  const entries = matrix.entries();
  return addEach(`${path}, entry`, matrix.entryCount, edges, (_, place) => {
    const [row, column, value] = entries.next().value;
    edges.add(first + row, first + column, value, place);
  });
}
