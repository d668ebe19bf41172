// Works out an edge list's separator and header, from its first lines.

import Papa from "papaparse";
import { InputError, option } from "../../errors.ts";
import { counted } from "../../wording.ts";
import { denseMatrix } from "../input/foreign.ts";
import { cleanCell, shapeOf } from "../table/cells.ts";
import type { EdgeCollector } from "./collector.ts";
import { type EdgeColumns, namedColumns, namesSource, unnamedColumns } from "./columns.ts";

export interface EdgeLayout extends EdgeColumns {
  /** A space stands for any run of white space. */
  readonly separator: string;
  /** Lines before the first edge. */
  readonly skipped: number;
  /** The first line, `0,1`, was skipped, though it may as well be an edge. */
  readonly headerInDoubt?: boolean;
}

export const SAMPLE_LINES = 200;
const SEPARATORS = ["\t", ";", ",", "|", " "];
/** What pandas writes above columns that have no names. With an index before them, it can be no edge. */
const NUMBERED_HEADER = /^([,;\t]?)0[,;\t]1([,;\t]2)?$/;

export const isComment = (line: string) => /^\s*(#|%|\/\/)/.test(line);

/** A line's fields, without a comment at its end. The `{'weight': 2}` that NetworkX writes becomes `2`. */
export function fieldsOf(line: string, separator: string): string[] {
  const bare = line
    .replace(/\s#\s.*$/, "")
    .replace(/(?<=[\s,;|])\{.*\}\s*$/, (data) => /'weight': ([^,}]+)/.exec(data)?.[1] ?? "1");
  const spaced = separator === " ";
  const text = spaced ? bare.trim().replaceAll("\t", " ") : bare;
  const fields = text.includes('"')
    ? (Papa.parse<string[]>(text, { delimiter: separator }).data[0] ?? [])
    : text.split(separator);
  const cells = (spaced ? fields.filter((field) => field !== "") : fields).map(cleanCell);
  return cells.slice(0, cells.findLastIndex((cell) => cell !== "") + 1);
}

/** Nothing if the lines hold no edge. */
export function findEdgeLayout(path: string, lines: string[], edges: EdgeCollector): EdgeLayout | undefined {
  const { separator, rows } = splitLines(lines, edges);
  checkNotMatrix(path, rows, separator, edges.nodes.ids.length);
  const { edgeHeader } = edges.options;
  const [numbered, index] = NUMBERED_HEADER.exec(lines[0]) ?? [];
  const isNumbered = numbered !== undefined && edgeHeader !== "no";
  if (isNumbered && index) {
    const { width, weight } = unnamedColumns(
      `${path}, line 1`,
      rows
        .slice(1)
        .filter(isFilled)
        .map((row) => row.slice(1)),
      edges,
    );
    return { separator, skipped: 1, width: width + 1, source: 1, target: 2, weight: weight && weight + 1 };
  }
  // Tabs are the habit of tools that write no header.
  const mayBeHeader = isNumbered && edgeHeader === undefined && separator !== "\t";
  const first = edgeHeader === "yes" || mayBeHeader ? rows.findIndex(isFilled) + 1 : 0;
  const skipped = edgeHeader === "no" ? rows.findIndex(isFilled) : firstEdge(rows, first, edges);
  const headings = rows.slice(0, skipped < 0 ? undefined : skipped).filter(isFilled);
  const headerInDoubt = mayBeHeader && rows[0].slice(0, 2).every(edges.isId);
  if (skipped < 0 && headerInDoubt) throw headerQuestion(path);
  if (skipped < 0 && headings.length < 2) return undefined;
  if (skipped < 0) {
    throw new InputError(
      `${path}: no line starts with two ids of ${edges.nodes.name}. ` +
        `Give one edge per line, and name the column of ids with ${option("id")}.`,
    );
  }
  if (headings.length > 0) edges.notes.push(`Skipped ${counted(headings.length, "line")} above the edges.`);

  const body = rows.slice(skipped).filter(isFilled);
  const header = isNumbered ? [] : (headings.findLast(namesSource) ?? headings.at(-1) ?? []);
  const holdsIds = (column: number) => body.every((fields) => edges.isId(fields[column]));
  const columns =
    header.length >= 2 && (header.length === body[0].length || namesSource(header))
      ? namedColumns(path, header, holdsIds, edges)
      : unnamedColumns(`${path}, line ${skipped + 1}`, body, edges);
  return { separator, skipped, headerInDoubt, ...columns };
}

export const headerQuestion = (path: string) =>
  new InputError(
    `${path}, line 1: is it an edge between 0 and 1, or the header that pandas writes? ` +
      `Pass ${option("edgeHeader", "no")} for an edge, or ${option("edgeHeader", "yes")} for a header.`,
  );

const isFilled = (fields: readonly string[]) => fields.length > 0;

/** By the separator that gives most lines two ids. A comment has no fields. */
function splitLines(lines: readonly string[], { isId }: EdgeCollector) {
  const used = SEPARATORS.filter(
    (separator) => separator === " " || lines.some((line) => line.includes(separator)),
  );
  const candidates = used.map((separator) => {
    const rows = lines.map((line) => {
      const fields = fieldsOf(line, separator);
      return isComment(line) && !isId(fields[0]) ? [] : fields;
    });
    const split = rows.filter((fields) => fields.length > 1);
    const joined = split.filter((fields) => fields.filter(isId).length > 1);
    return { separator, rows, score: joined.length * lines.length + split.length };
  });
  return candidates.reduce((a, b) => (b.score > a.score ? b : a));
}

/** A line with unknown ids is a wrong edge, not a heading, if it resembles the ids that are known. */
function firstEdge(rows: readonly string[][], from: number, { nodes, isId }: EdgeCollector): number {
  const shapes = new Set(nodes.ids.slice(0, 1000).map(shapeOf));
  const idLike = (field: string) => isId(field) || /^[-+\d.e]*\d$/i.test(field) || shapes.has(shapeOf(field));
  return rows.findIndex(
    (fields, line) => line >= from && (fields.slice(0, 2).some(idLike) || fields.filter(isId).length > 1),
  );
}

function checkNotMatrix(path: string, rows: readonly string[][], separator: string, nodeCount: number): void {
  const filled = rows.filter(isFilled);
  const width = filled[1]?.length ?? 0;
  if (width <= 4 || !filled[1].slice(1).every((field) => Number.isFinite(Number(field)))) return;
  const loader = `numpy.loadtxt(path${separator === " " ? "" : `, delimiter=${JSON.stringify(separator)}`})`;
  const isSquare = filled.length >= Math.min(nodeCount, SAMPLE_LINES / 2);
  if (isSquare && width === nodeCount) throw denseMatrix(path, loader);
  if (isSquare && width === nodeCount + 1) throw denseMatrix(path, "pandas.read_csv(path, index_col=0)");
  if (filled.length === 2 && width > 20) {
    const line = `numpy.save("edge_index.npy", ${loader})`;
    throw new InputError(
      `${path} has a line of sources and a line of targets. Convert it in Python: ${line}`,
    );
  }
}
