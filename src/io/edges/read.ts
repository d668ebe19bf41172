// Reads edges from a file of any supported format, or from memory.

import Papa from "papaparse";
import { InputError, option } from "../../errors.ts";
import type { Links } from "../../sparse/index.ts";
import { namedArrays } from "../formats/arrays.ts";
import { parquetTable } from "../formats/parquet.ts";
import { firstRowsOf, readSheet } from "../formats/workbook.ts";
import { openInput, type WorkbookInput } from "../input/open.ts";
import { cellText } from "../table/cells.ts";
import { inSlices } from "../table/values.ts";
import { pacer } from "../watch.ts";
import { EdgeCollector, type Nodes } from "./collector.ts";
import { namesSource } from "./columns.ts";
import { type EdgeLayout, headerQuestion } from "./layout.ts";
import type { EdgeOptions } from "./options.ts";
import { fromText } from "./text.ts";
import { type Edges, fromArrays, fromColumns, fromMemory } from "./values.ts";

export interface EdgesRead {
  readonly links: Links;
  readonly summary: string[];
  /** Edges were taken for row numbers from 0, though nothing said that they are. */
  readonly assumesFirstRow: boolean;
}

export async function readEdges(
  source: string | Edges,
  nodes: Nodes,
  options: EdgeOptions,
): Promise<EdgesRead> {
  const edges = new EdgeCollector(nodes, options);
  const isFile = typeof source === "string";
  const layout = isFile ? await fromFile(source, edges) : undefined;
  if (!isFile) await fromMemory(source, edges);
  if (isFile && edges.list.listed === 0 && !options.isForTraining)
    throw new InputError(`${source} holds no edge, and the model was trained with edges. Export them again.`);

  const { links, summary } = await edges.list.finishInTurns(nodes.ids.length, options);
  const neighboursOf = (row: number) =>
    links.neighbours.subarray(links.rowStart[row], links.rowStart[row + 1]);
  if (isFile && layout?.headerInDoubt) {
    // Where the link is listed again, it makes no difference.
    const isListed = neighboursOf(edges.index.rowOf("0")).includes(edges.index.rowOf("1"));
    if (!isListed || layout.weight !== undefined) throw headerQuestion(source);
  }
  return { links, summary: [...edges.notes, `Edges: ${summary}.`], assumesFirstRow: edges.assumesFirstRow };
}

/** Row numbers of which none is 0 may well count from 1, and every link would then move by a row. */
export function checkFirstRow(path: string, tableName: string, { rowStart, neighbours }: Links): void {
  if (rowStart[1] > 0 || neighbours.length === 0) return;
  throw new InputError(
    `${path} has no edge of row 0. Does it count the rows of ${tableName} from 0 or from 1? ` +
      `Pass ${option("firstRow", 0)} or ${option("firstRow", 1)}, or name a column of ids with ${option("id")}.`,
  );
}

async function fromFile(path: string, edges: EdgeCollector): Promise<EdgeLayout | undefined> {
  const input = await openInput(path, edges.options);
  if (input.format === "text")
    return fromText(path, input.pieces, edges).finally(() => input.pieces.return(undefined));
  if (input.format === "workbook") return fromText(path, sheetLines(path, input, edges), edges);
  if (input.format === "parquet") await fromColumns(path, await parquetTable(path, input.parts), edges);
  else await fromArrays(path, namedArrays(path, input.parts), edges);
  return undefined;
}

/** A sheet has the titles and headers of a text file, so it is read as one. */
async function* sheetLines(path: string, input: WorkbookInput, { options, notes }: EdgeCollector) {
  const fits = (rows: readonly string[][]) => rows.some(namesSource);
  const sheet = await readSheet(path, input, {
    ...options,
    optionName: "edgeSheet",
    name: options.edgeSheet,
    fits,
  });
  notes.push(...sheet.notes);
  const margin = Math.min(
    ...firstRowsOf(sheet.rows)
      .map((row) => row.findIndex(Boolean))
      .filter((at) => at >= 0),
  );
  const pause = pacer(options);
  for (const rows of inSlices(sheet.rows, (row) =>
    row.slice(Number.isFinite(margin) ? margin : 0).map(cellText),
  )) {
    yield `${Papa.unparse(rows, { newline: "\n" })}\n`;
    await pause();
  }
}
