// Reads edges from a text file, from Parquet or from memory.

import { UNKNOWN } from "../../arrays.ts";
import { InputError, option } from "../../errors.ts";
import type { Links } from "../../sparse/index.ts";
import { counted } from "../../wording.ts";
import { plainNumber } from "../table/digits.ts";
import { firstLines, openInput } from "../table/input.ts";
import { textsOf } from "../table/parse.ts";
import { readParquet } from "../table/values.ts";
import type { Watch } from "../watch.ts";
import { EdgeCollector, isWeight, type Nodes } from "./collector.ts";
import {
  type EdgeLayout,
  fieldsOf,
  findEdgeLayout,
  isComment,
  namedColumns,
  SAMPLE_LINES,
} from "./layout.ts";

export type Id = string | number | bigint;

/** Pairs with an optional weight, objects, or an array per field. */
export type Edges =
  | readonly (readonly Id[] | { readonly source: Id; readonly target: Id; readonly weight?: number })[]
  | { readonly source: ArrayLike<Id>; readonly target: ArrayLike<Id>; readonly weight?: ArrayLike<number> };

export async function readEdges(
  source: string | Edges,
  nodes: Nodes,
  watch: Watch,
): Promise<{ links: Links; summary: string[] }> {
  const edges = new EdgeCollector(nodes);
  if (typeof source !== "string") fromMemory(source, edges);
  else {
    const input = await openInput(source, watch);
    if (input.format === "parquet") await fromParquet(source, input.bytes, edges, watch);
    else await fromText(source, input.pieces, edges).finally(() => input.pieces.return(undefined));
  }
  const { links, summary } = edges.list.finish(nodes.ids.length);
  return { links, summary: [...edges.notes, `Edges: ${summary}.`] };
}

function fromMemory(given: Edges, edges: EdgeCollector): void {
  let index = 0;
  const place = () => `Edge ${index}`;
  if (Array.isArray(given)) {
    for (; index < given.length; index++) {
      const edge = given[index];
      if (Array.isArray(edge) && edge.length > 3)
        throw new InputError(
          `${place()} has more than two ids and a weight. Give one [source, target] per edge.`,
        );
      if (Array.isArray(edge)) edges.add(edge[0], edge[1], edge[2], place);
      else edges.add(edge?.source, edge?.target, edge?.weight, place);
    }
    return;
  }
  const { source, target, weight } = given as Exclude<Edges, readonly unknown[]>;
  const count = source?.length;
  if (count === undefined || target?.length !== count || (weight ?? source).length !== count)
    throw new InputError(`In ${option("edges")}, source, target and weight must be arrays of one length.`);
  for (; index < source.length; index++) edges.add(source[index], target[index], weight?.[index], place);
}

async function fromParquet(path: string, bytes: Buffer, edges: EdgeCollector, watch: Watch): Promise<void> {
  const table = await readParquet(path, bytes, watch);
  const cells = table.columns.map((column) => textsOf(table, column));
  const holdsIds = (column: number) =>
    cells[column].slice(0, SAMPLE_LINES).every((id) => edges.index.rowOf(id) !== UNKNOWN);
  const header = table.columns.map(({ name }) => name);
  const { source, target, weight } = namedColumns(path, header, holdsIds, edges);
  let row = 0;
  const place = () => `${path}, row ${row}`;
  for (; row < table.rowCount; row++)
    edges.add(cells[source][row], cells[target][row], cells[weight ?? -1]?.[row], place);
}

async function fromText(path: string, pieces: AsyncGenerator<string>, edges: EdgeCollector): Promise<void> {
  const head = await firstLines(pieces, SAMPLE_LINES);
  const layout = findEdgeLayout(path, head.split("\n", SAMPLE_LINES), edges);
  if (!layout) return;
  let line = addLines(path, head, 0, layout, edges);
  for await (const piece of pieces) line = addLines(path, piece, line, layout, edges);
}

/** Adds a piece that follows `linesBefore` lines, and returns the new count of lines. */
function addLines(
  path: string,
  text: string,
  linesBefore: number,
  layout: EdgeLayout,
  edges: EdgeCollector,
): number {
  const { separator, source, target, weight, width, skipped } = layout;
  const { index, list } = edges;
  const plain = source === 0 && target === 1 && (weight === 2 ? width === 3 : width === 2);
  let line = linesBefore;
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf("\n", start);
    if (++line <= skipped) continue;

    // Two bare ids and perhaps a weight are read in place. Any other line is taken apart with care.
    const gap = plain ? text.indexOf(separator, start) : -1;
    const last = weight === undefined ? end : text.indexOf(separator, gap + 1);
    if (gap > start && last > gap && last <= end) {
      const from = index.rowAt(text, start, gap);
      const to = index.rowAt(text, gap + 1, last);
      const strength = weight === undefined ? 1 : plainNumber(text, last + 1, end);
      if (from !== UNKNOWN && to !== UNKNOWN && isWeight(strength)) {
        list.add(from, to, strength);
        continue;
      }
    }
    addLine(`${path}, line ${line}`, text.slice(start, end), layout, edges);
  }
  return line;
}

function addLine(place: string, text: string, layout: EdgeLayout, edges: EdgeCollector): void {
  const { separator, source, target, weight, width } = layout;
  let fields = fieldsOf(text, separator);
  if (fields.length === 1) fields = fieldsOf(text, " ");
  if (fields.length === 0 || (isComment(text) && edges.index.rowOf(fields[0]) === UNKNOWN)) return;
  if (fields.length > width || fields.length <= Math.max(source, target, weight ?? 0)) {
    throw new InputError(
      `${place} has ${counted(fields.length, "field")}, not ${width}. ` +
        "An id or a weight is missing or extra, or the file is cut off: correct the line or remove it.",
    );
  }
  edges.add(fields[source], fields[target], fields[weight ?? -1], () => place);
}
